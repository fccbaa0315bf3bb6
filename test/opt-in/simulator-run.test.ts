// Shows that `npm run test:ios` works as a program, by running it on the stand-in Mac. It says nothing of iOS.
import { readFile } from "node:fs/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { macForTest } from "../apple/support.ts";
import { Contacts } from "../stand-ins/apple/contacts.ts";
import { installSafari } from "../stand-ins/safari/index.ts";
import { awkward } from "../stand-ins/wda/index.ts";

const oneBrowserFile = ["--project", "browser", "test/simulator", "test/browser/marks"];

test("test:ios passes, leaves its bundle, and removes its simulators", { timeout: 600_000 }, async () => {
  const mac = await macForTest({
    timing: awkward,
    onBoot(phone, socketPath) {
      phone.install(new Contacts(phone));
      return installSafari(phone, socketPath);
    },
  });
  const { scripts } = JSON.parse(await readFile("package.json", "utf8"));
  const vitestWords = scripts["test:ios"].split(" && vitest ")[1].split(" ");
  const env = { ...mac.env, ATL_HOME: mac.home };
  await execa("vitest", [...vitestWords, ...oneBrowserFile], {
    env,
    preferLocal: true,
    stdio: ["ignore", "inherit", "inherit"],
  });

  const { stdout: files } = await execa("tar", ["-tzf", "atl-report/ios.tar.gz"]);
  for (const name of [
    "doctor.txt",
    "junit.xml",
    "atl.log",
    "commands.jsonl",
    "build.log",
    "appium.log",
    "safari-answers-a-prompt.png",
  ]) {
    expect(files).toContain(`/${name}`);
  }
  const timings = await readFile("atl-report/ios/timings.md", "utf8");
  expect(timings.match(/\| \d+ \(.*\| \d+ \(/g)).toHaveLength(5);
  expect([mac.simulators, mac.running()]).toEqual([[mac.simulator], []]);
});
