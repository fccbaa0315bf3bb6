import type { Deadline } from "../core/deadline.ts";
import type { Hub } from "../core/hub.ts";
import { perOwner } from "../core/per-owner.ts";
import type { Address, Port, PortStatus } from "../core/port.ts";
import type { NativeBackend, NativeDevice } from "./device.ts";
import { NativeScreen } from "./screen/screen.ts";

/** Port 9223: the screen of each device that the backend has. */
export class NativePort implements Port<NativeScreen> {
  readonly name = "native";
  /** Which port the shell helpers send touches and screenshots to. */
  mode: "native" | "browser" = "browser";
  readonly #screenOf = perOwner((device: NativeDevice) => new NativeScreen(device, this.hub.events));

  constructor(
    private readonly backend: NativeBackend,
    private readonly hub: Hub,
  ) {}

  get sharesPhoneWithBrowser(): boolean {
    return this.backend.sharesPhoneWithBrowser ?? false;
  }

  started(): Promise<void> {
    return this.backend.started();
  }

  status(): Promise<PortStatus> {
    return this.backend.status();
  }

  device({ session }: Address, deadline: Deadline): Promise<NativeDevice> {
    const current = this.sharesPhoneWithBrowser ? this.hub.currentSession : undefined;
    return this.backend.device(session ?? current, deadline);
  }

  async screen(address: Address, deadline: Deadline): Promise<NativeScreen> {
    return this.#screenOf(await this.device(address, deadline));
  }

  close(): Promise<void> {
    return this.backend.close();
  }
}
