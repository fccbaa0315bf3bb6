import type { BrowserDevice, DeviceProfile } from "../browser-server/device.ts";
import { Deadline } from "../core/deadline.ts";
import { AtlError, messageOf } from "../core/errors.ts";
import type { PortStatus } from "../core/port.ts";
import type { Settings } from "../core/settings.ts";
import { Browser, secretAddress } from "./browser.ts";

const startUpMs = 60_000;

interface Running {
  browser: Browser;
  /** It opens with the browser, and goes to the first caller. */
  firstProfile: DeviceProfile | undefined;
}

/** WebKitGTK at an iPhone's size. It starts at once, and again when it is needed after a loss. */
export class WebKitDevice implements BrowserDevice {
  #status: PortStatus = { backend: "webkit", device: null, ready: false };
  #running: Promise<Running> | undefined;
  #browser: Browser | undefined;
  #closed = false;
  readonly #started: Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly log: (line: string) => void,
  ) {
    this.#started = this.#run().then(
      () => undefined,
      (error: unknown) => (this.#closed ? undefined : log(messageOf(error))),
    );
  }

  started(): Promise<void> {
    return this.#started;
  }

  status(): PortStatus {
    return this.#status;
  }

  async openProfile(_name: string, deadline: Deadline): Promise<DeviceProfile> {
    const running = await deadline.race(this.#run());
    const profile = running.firstProfile ?? running.browser.newProfile();
    running.firstProfile = undefined;
    return profile;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#browser?.close();
  }

  #run(): Promise<Running> {
    this.#running ??= this.#start().catch(async (error: unknown) => {
      const output = this.#browser?.lastOutput;
      await this.#browser?.close();
      this.#running = undefined;
      const detail = `WebKitGTK did not start. ${messageOf(error)} ${output ?? ""}`.trim();
      this.#status = { ...this.#status, ready: false, detail };
      throw new AtlError("no_device", detail, "Run `atl setup`, which installs what it needs.");
    });
    return this.#running;
  }

  async #start(): Promise<Running> {
    this.#status = { ...this.#status, ready: false, detail: "Starting WebKitGTK." };
    const address = await secretAddress();
    if (this.#closed) throw new Error("ATL is shutting down.");
    const browser = (this.#browser = new Browser(address, this.settings));
    const deadline = new Deadline(startUpMs);
    const { profile, about, sealed } = await browser.start(deadline).finally(() => deadline.release());
    const cautions = [
      about.sandboxed ? "" : "The web sandbox is off: this system does not let bubblewrap run.",
      sealed ? "" : "The inspector's port stays open to other users of this machine.",
    ].filter(Boolean);
    cautions.forEach((caution) => this.log(caution));
    const device = `WebKitGTK ${about.version}`;
    this.#status = { backend: "webkit", device, ready: true, detail: cautions.join(" ") || undefined };
    void browser.ended.then((cause) => {
      this.#running = undefined;
      this.#status = { ...this.#status, ready: false, detail: `${cause}. The next command starts it again.` };
      if (!this.#closed)
        this.log(`${cause}. The next command starts the browser again.\n${browser.lastOutput}`.trim());
    });
    return { browser, firstProfile: profile };
  }
}
