import { Command } from "commander";
import { AtlError } from "../../core/errors.ts";
import { atlHome } from "../../core/server-record.ts";
import { backendOption } from "../backend-option.ts";

export async function setUp({ backend, tests }: { backend: string; tests: boolean }): Promise<void> {
  if (backend === "webkit") return (await import("../../linux/setup.ts")).setUpLinux({ tests });
  if (!tests) return (await import("../../ios/setup.ts")).setUpMac(atlHome(), (line) => console.error(line));
  throw new AtlError(
    "unsupported",
    "The test suite needs WebKitGTK on Linux.",
    "On a Mac, run `npm run test:ios`.",
  );
}

export function setupCommand(): Command {
  return new Command("setup")
    .description("Install what ATL needs: system packages on Linux, an iOS runtime on macOS.")
    .addOption(backendOption())
    .option("--tests", "also install what the test suite needs", false)
    .action(setUp);
}
