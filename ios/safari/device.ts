import type { BrowserDevice, DeviceProfile } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { PortStatus } from "../../core/port.ts";
import { isHttpUrl, withoutUrlPasswords } from "../../core/urls.ts";
import type { Phone, Phones } from "../phone.ts";
import type { InspectorLink } from "./link/link.ts";
import { SafariProfile } from "./profile.ts";

const noInspector = "ATL has a runner, but no way to Safari's inspector.";
const howToGetOne = "Run ios-webkit-debug-proxy, and give its URL with --inspector-url.";

export interface SafariSources {
  /** Missing when ATL has only `inspectorUrl`. */
  phones?: Phones;
  /** An ios-webkit-debug-proxy, to use in place of the simulator's own socket. */
  inspectorUrl?: string;
}

/** Mobile Safari, and the inspectable web views of apps. Each profile is a phone. */
export class SafariDevice implements BrowserDevice {
  readonly #profiles = new Map<string, SafariProfile>();

  constructor(private readonly sources: SafariSources) {
    const url = sources.inspectorUrl;
    if (url !== undefined && !isHttpUrl(url)) {
      throw new AtlError(
        "bad_request",
        `${withoutUrlPasswords(url)} is not an HTTP URL.`,
        "Give --inspector-url one such as http://127.0.0.1:9322.",
      );
    }
  }

  async started(): Promise<void> {
    await this.sources.phones?.started();
  }

  status(): PortStatus {
    const { phones, inspectorUrl } = this.sources;
    if (phones) return { backend: "ios", ...phones.status() };
    if (inspectorUrl !== undefined)
      return { backend: "ios", device: withoutUrlPasswords(inspectorUrl), ready: true };
    return { backend: "ios", device: null, ready: false, detail: `${noInspector} ${howToGetOne}` };
  }

  async openProfile(name: string, deadline: Deadline): Promise<DeviceProfile> {
    const { phones, inspectorUrl } = this.sources;
    if (name !== "default" && inspectorUrl !== undefined) {
      throw new AtlError(
        "unsupported",
        "Safari has one profile on each phone, and --inspector-url reaches one phone.",
        "Use `clearState` between logins, or let ATL drive simulators itself.",
      );
    }
    const phone = await phones?.open(name, deadline);
    const profile = new SafariProfile(await this.#connect(phone, deadline), phone);
    this.#profiles.set(name, profile);
    return profile;
  }

  async endSession(name: string): Promise<void> {
    this.#profiles.delete(name);
    await this.sources.phones?.release(name);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#profiles.values()].map((profile) => profile.close()));
  }

  async #connect(phone: Phone | undefined, deadline: Deadline): Promise<InspectorLink> {
    const { inspectorUrl } = this.sources;
    if (inspectorUrl !== undefined) {
      const { DebugProxy } = await import("./link/debug-proxy.ts");
      return DebugProxy.connect(inspectorUrl, deadline);
    }
    if (!phone?.simulator) throw new AtlError("no_device", noInspector, howToGetOne);
    const { Webinspectord } = await import("./link/webinspectord.ts");
    return Webinspectord.connect(await phone.simulator.inspectorSocket(deadline), deadline);
  }
}
