import { once } from "node:events";
import { access, mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { startWda } from "../wda/index.ts";
import { Exit, type Call } from "./calls.ts";
import type { DeviceSet } from "./device-set.ts";

async function mustExist(path: string | undefined, code: number) {
  await access(path!).catch(() => {
    throw new Exit(code, `xcodebuild: error: '${path}' does not exist.`);
  });
}

/** Xcode offers no simulator at all until it has the runtime of its own SDK. */
export function destinations(sdk: string, { runtimes }: DeviceSet) {
  return runtimes.includes(sdk)
    ? "Available destinations:\n{ platform:iOS Simulator, name:Any iOS Simulator Device }\n"
    : `Ineligible destinations:\n{ platform:iOS, name:Any iOS Device, error:iOS ${sdk} is not installed. }\n`;
}

export async function buildForTesting(call: Call, sdk: string, devices: DeviceSet) {
  if (!devices.runtimes.includes(sdk)) {
    const lead =
      "xcodebuild: error: Unable to find a destination matching the provided destination specifier:";
    throw new Exit(70, `${lead}\n${destinations(sdk, devices)}`);
  }
  await mustExist(
    join(call.option("-project")!, `xcshareddata/xcschemes/${call.option("-scheme")}.xcscheme`),
    66,
  );
  const products = join(call.option("-derivedDataPath")!, "Build", "Products");
  await mkdir(products, { recursive: true });
  await writeFile(join(products, `WebDriverAgentRunner_iphonesimulator${sdk}-arm64-x86_64.xctestrun`), "");
  return "CompileC FBWebServer.o FBWebServer.m normal arm64 objective-c\n** TEST BUILD SUCCEEDED **\n";
}

/** WebDriverAgent tries its video port once, and carries on if that is taken. The stand-in keeps to loopback. */
async function listenForVideo(port: number, call: Call) {
  const server = createServer((socket) => socket.end("HTTP/1.0 200 OK\r\n\r\n"));
  await once(server.listen(port, "127.0.0.1"), "listening").catch(() =>
    call.print(
      `Cannot init screenshots broadcaster service on port ${port}. Original error: Address already in use\n`,
    ),
  );
  return server;
}

/** Runs until the runner ends. Ending xcodebuild does not end the runner. */
export async function testWithoutBuilding(call: Call, devices: DeviceSet) {
  await mustExist(call.option("-xctestrun"), 66);
  const simulator = devices.simulators.find(({ udid }) => call.option("-destination") === `id=${udid}`);
  if (!simulator) {
    throw new Exit(
      70,
      "xcodebuild: error: Unable to find a device matching the provided destination specifier",
    );
  }
  await simulator.boot();
  await simulator.endRunner();
  const { USE_PORT: port = "0", MJPEG_SERVER_PORT: videoPort = "0" } = call.runnerEnv;
  call.print("Test Case '-[UITestingUITests testRunner]' started.\n");
  const video = await listenForVideo(Number(videoPort), call);
  const wda = await startWda(simulator.phone, Number(port)).catch(() => {
    video.close();
    call.print(
      `Failed to start web server on port ${port} with error Error Domain=NSPOSIXErrorDomain Code=48\n`,
    );
    throw new Exit(65, "** TEST EXECUTE FAILED **");
  });
  await new Promise<void>((resolve) => {
    const stop = () => wda.stop().then(() => void video.close());
    simulator.runner = { wda, videoPort: Number(videoPort), stop, onEnd: resolve };
    call.print(`ServerURLHere->${wda.url}<-ServerURLHere\n`);
  });
  throw new Exit(65, "Testing failed:\n\tTest runner exited before it finished.\n** TEST EXECUTE FAILED **");
}
