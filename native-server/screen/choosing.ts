import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode } from "../../core/errors.ts";
import { fold } from "../../core/screen/text.ts";
import type { Runner } from "../device.ts";
import type { Element } from "../tree/element.ts";
import type { Item } from "../tree/place.ts";
import { itemsIn } from "../tree/tree.ts";
import type { Watcher } from "./watcher.ts";

/** XCTest drags a slider's thumb, and lands only near the position asked for. */
const sliderTolerancePercent = 5;

function percentOf(text: string | undefined): number | undefined {
  const digits = /^\s*(\d+(?:\.\d+)?)\s*%\s*$/.exec(text ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Sliders, picker wheels and segmented controls. Each method gives the value that the control should then read. */
export class Choosing {
  constructor(
    private readonly runner: Runner,
    private readonly watcher: Watcher,
  ) {}

  async slide(ref: string, text: string, deadline: Deadline): Promise<string | undefined> {
    const percent = percentOf(text) ?? (text.trim() ? Number(text) * 100 : Number.NaN);
    if (!(percent >= 0 && percent <= 100)) {
      throw new AtlError(
        "value_rejected",
        `A slider cannot be set to ${JSON.stringify(text)}.`,
        "Give a position from 0 to 1, or a percentage such as 40%.",
      );
    }
    const { element, description: before } = this.watcher.item(ref);
    await this.#set([[element, String(percent / 100)]], deadline);
    await this.watcher.tree(deadline);
    const { value } = this.watcher.item(ref).description;
    const reached = percentOf(value);
    // A slider that words its value its own way can only be seen to have moved.
    const arrived =
      reached === undefined ? value !== before.value : Math.abs(reached - percent) <= sliderTolerancePercent;
    return arrived ? value : `${percent}%`;
  }

  /** Undefined for a control with no choices of its own. */
  async choose(ref: string, choices: string[], deadline: Deadline): Promise<string | undefined> {
    const tree = await this.watcher.tree(deadline);
    const control = this.watcher.item(ref);
    const inside = itemsIn(tree, control.element);
    if (control.element.type === "SegmentedControl")
      return this.#pickSegment(inside.slice(1), choices, deadline);
    const wheels = inside.filter(({ element }) => element.type === "PickerWheel");
    if (wheels.length === 0) return undefined;
    if (wheels.length !== choices.length) {
      throw new AtlError(
        "bad_request",
        `${ref} has ${wheels.length} wheel(s), and ${choices.length} value(s) were given.`,
        "Give one value for each wheel, or target one wheel.",
      );
    }
    await this.#set(
      wheels.map(({ element }, index) => [element, choices[index] ?? ""]),
      deadline,
    );
    return choices.join(", ");
  }

  async #pickSegment(segments: Item[], choices: string[], deadline: Deadline): Promise<string> {
    const wanted = choices.join(", ");
    const segment = segments.find(({ description }) => fold(description.name) === fold(wanted));
    const tap = segment?.tap;
    if (!segment) {
      const names = segments.map(({ description }) => description.name).join(", ");
      throw new AtlError(
        "not_found",
        `There is no segment named ${JSON.stringify(wanted)}.`,
        `There are: ${names}.`,
      );
    }
    if (!tap || segment.description.disabled) {
      throw new AtlError(
        "not_actionable",
        `The segment ${JSON.stringify(wanted)} is disabled or covered.`,
        "Look with `observe`.",
      );
    }
    await this.watcher.disturb(() => this.runner.tap(tap, {}, deadline));
    return segment.description.name;
  }

  /** The runner lists elements of a type in the tree's order, so a position in one is a position in the other. */
  async #set(settings: [Element, string][], deadline: Deadline): Promise<void> {
    const type = settings[0]?.[0].type ?? "";
    const peers = (await this.watcher.tree(deadline)).elements.filter((element) => element.type === type);
    const handles = await this.runner.findElements({ type }, deadline);
    for (const [element, value] of settings) {
      const handle = handles.length === peers.length ? handles[peers.indexOf(element)] : undefined;
      if (handle === undefined) {
        throw new AtlError(
          "stale_ref",
          "The screen changed before the control could be set.",
          "Look again with `observe`.",
        );
      }
      await this.watcher
        .disturb(() => this.runner.setElementValue(handle, value, deadline))
        .catch((error: unknown) => {
          if (!hasCode(error, "device_error")) throw error;
          throw new AtlError(
            "value_rejected",
            `The control did not take ${JSON.stringify(value)}. ${error.message}`,
            "Spell the value exactly as the control shows it.",
          );
        });
    }
  }
}
