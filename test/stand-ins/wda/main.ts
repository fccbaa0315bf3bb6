// The stand-in as a process of its own, once bundled: `USE_PORT=0 node main.js [--instant] [--screen CAPTURE]`.
import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { awkward, captureApp, createPhone, instant, startWda } from "./index.ts";

const { values } = parseArgs({ options: { instant: { type: "boolean" }, screen: { type: "string" } } });
const phone = createPhone(values.instant ? instant : awkward);
if (values.screen)
  await phone.launch(phone.install(captureApp(await readFile(values.screen, "utf8"))).bundleId);
const { url } = await startWda(phone, Number(process.env.USE_PORT ?? 8100));
console.log(`ServerURLHere->${url}<-ServerURLHere`);
