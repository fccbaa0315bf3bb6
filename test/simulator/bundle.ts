import { readdir, readFile, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { atlHome } from "../../core/server-record.ts";
import { atlBin } from "../support/atl.ts";
import { keep, reportFolder } from "./report.ts";

const archive = `${reportFolder}.tar.gz`;

export async function setup() {
  for (const old of [reportFolder, archive]) await rm(old, { recursive: true, force: true });
  // The run takes free ports, so the usual ones do not matter.
  const env = { ATL_URL: "http://127.0.0.1:0", ATL_NATIVE_URL: "http://127.0.0.1:0" };
  for (const words of [["doctor", "--backend", "ios"], ["devices"]]) {
    const { all } = await execa(process.execPath, [atlBin, ...words], { env, all: true, reject: false });
    await keep(`${words[0]}.txt`, `${all}\n`);
  }
}

export async function teardown() {
  // The reporter opens its file before `setup` empties the folder, so it writes beside that.
  await rename(`${reportFolder}.xml`, join(reportFolder, "junit.xml")).catch(() => {});
  const runners = join(atlHome(), "runner");
  for (const build of await readdir(runners).catch(() => [])) {
    const logs = (await readdir(join(runners, build)).catch(() => [])).filter((name) =>
      name.endsWith(".log"),
    );
    for (const log of logs) await keep(join("logs", build, log), await readFile(join(runners, build, log)));
  }
  await execa("tar", ["-czf", archive, "-C", dirname(reportFolder), basename(reportFolder)]);
  console.log(await readFile(join(reportFolder, "timings.md"), "utf8").catch(() => "There are no timings."));
  console.log(`Logs, timings and screenshots to attach to a report: ${archive}`);
}
