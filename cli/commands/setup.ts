import { Command } from "commander";

export function setupCommand(): Command {
  return new Command("setup")
    .description("Install the system packages that ATL needs. On macOS, Xcode has them all.")
    .option("--tests", "also install what the test suite needs", false)
    .action(async ({ tests }: { tests: boolean }) => {
      if (process.platform !== "linux") return;
      const { setUpLinux } = await import("../../linux/setup.ts");
      await setUpLinux({ tests });
    });
}
