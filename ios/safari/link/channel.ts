import { EventEmitter } from "node:events";
import type { InspectorChannel } from "../../../browser-server/device.ts";

/** One attachment to a page. It closes once, whichever side ends it. */
export class Channel
  extends EventEmitter<{ message: [json: string]; close: [] }>
  implements InspectorChannel
{
  #open = true;

  constructor(
    private readonly write: (json: string) => void,
    private readonly detach: () => void,
  ) {
    super();
  }

  send(json: string): void {
    if (this.#open) this.write(json);
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    this.detach();
    this.emit("close");
  }
}
