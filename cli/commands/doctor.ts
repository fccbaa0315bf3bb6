import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { arch, platform, release } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { check, type Check } from "../../core/check.ts";
import { writeAtomically } from "../../core/files.ts";
import { listen } from "../../core/http/listener.ts";
import { atlHome } from "../../core/server-record.ts";
import { version } from "../../core/version.ts";
import { backendOption } from "../backend-option.ts";
import { answers } from "../background.ts";
import { locate } from "../locate.ts";

interface DoctorOptions {
  backend: string;
  device?: string;
  json: boolean;
}

async function writableHome(): Promise<string> {
  const probe = join(atlHome(), randomUUID());
  await writeAtomically(probe, "");
  await rm(probe);
  return `${atlHome()} is writable`;
}

async function usablePorts(): Promise<string> {
  const { browser, native, record, localPort } = locate();
  if (localPort === undefined) return "not checked, as ATL_URL names another machine";
  const ports = [browser, native].map(({ url }) => Number(new URL(url).port));
  if (record && (await answers(native))) return `ATL runs on ${ports.join(" and ")}, with pid ${record.pid}`;
  for (const port of ports) await (await listen("127.0.0.1", port)).close();
  return `${ports.join(" and ")} are free`;
}

async function backendChecks({ backend, device }: DoctorOptions): Promise<Check[]> {
  if (backend === "webkit") return (await import("../../linux/setup.ts")).linuxPrerequisites();
  return (await import("../../ios/setup.ts")).macPrerequisites(atlHome(), device);
}

function checkLines({ name, ok, detail, fix }: Check): string {
  const found = detail ?? (ok ? "installed" : "missing");
  return ok ? `ok    ${name}: ${found}` : `FAIL  ${name}: ${found}\n      ${fix}`;
}

async function examine(options: DoctorOptions): Promise<void> {
  const checks = [
    ...(await backendChecks(options)),
    await check("ATL_HOME", writableHome),
    await check("Ports", usablePorts),
  ];
  const system = `ATL ${version} for ${options.backend}, Node ${process.versions.node}, ${platform()} ${release()} ${arch()}`;
  const ok = checks.every((one) => one.ok);
  console.log(
    options.json ? JSON.stringify({ ok, system, checks }) : [system, ...checks.map(checkLines)].join("\n"),
  );
  if (!ok) process.exitCode = 1;
}

export function doctorCommand(): Command {
  return new Command("doctor")
    .addOption(backendOption())
    .option("--device <name-or-udid>", "the simulator to check for")
    .option("--json", "print the checks as JSON", false)
    .action(examine);
}
