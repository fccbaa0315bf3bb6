import { Command } from "commander";
import { requestJson } from "../../client/http.ts";
import { AtlError } from "../../core/errors.ts";
import { answers, until } from "../background.ts";
import { keyedEndpoint, locate } from "../locate.ts";

const stopLimitMs = 60_000;

async function stop(): Promise<void> {
  const located = locate();
  if (!(await answers(located.browser))) return console.log(`No ATL runs at ${located.browser.url}.`);
  await requestJson(keyedEndpoint(located), "/shutdown", { body: {} });
  // The port closes last, after the devices.
  if (await until(async () => !(await answers(located.browser)), stopLimitMs)) return console.log("Stopped.");
  throw new AtlError("timeout", "ATL is still shutting down.", `Its pid is ${located.record?.pid}.`);
}

export function stopCommand(): Command {
  return new Command("stop").action(stop);
}
