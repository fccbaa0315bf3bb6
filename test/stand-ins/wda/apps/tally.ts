import type { App } from "../app.ts";
import { rect, type View } from "../view.ts";

/** A grid of buttons, each of which shows how often it was tapped. */
export class Tally implements App {
  bundleId = "test.atl.tally";
  name = "Tally";
  readonly taps: number[];

  constructor(buttons: number) {
    this.taps = Array.from({ length: buttons }, () => 0);
  }

  views(): View[] {
    return this.taps.map((count, at) => ({
      type: "Button",
      id: `key-${at}`,
      label: `Key ${at}`,
      value: `tapped ${count} times`,
      rect: rect(10 + (at % 5) * 74, 100 + Math.floor(at / 5) * 44, 70, 40),
      onTap: () => (this.taps[at]! += 1),
    }));
  }
}
