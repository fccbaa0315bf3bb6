import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { Events } from "../../core/events.ts";
import type { Queue } from "../../core/queue.ts";
import type { KeyStroke } from "../../core/screen/keys.ts";
import { memoryOf } from "../../core/screen/memory.ts";
import type {
  Box,
  Dialog,
  Point,
  Reading,
  RefNode,
  Size,
  TextRun,
  Reached,
} from "../../core/screen/model.ts";
import type {
  DialogAnswer,
  Effects,
  Gesture,
  InputOptions,
  Picture,
  ReadOptions,
  Screen,
  ScrollRequest,
  TapOptions,
  TextEntry,
} from "../../core/screen/screen.ts";
import type { NativeDevice, Runner } from "../device.ts";
import { bottomOf } from "../tree/layers.ts";
import type { Item } from "../tree/place.ts";
import { screenSizeOf } from "../tree/skim.ts";
import type { Tree } from "../tree/tree.ts";
import { Choosing } from "./choosing.ts";
import { Foreground } from "./foreground.ts";
import { crop } from "./picture.ts";
import { readingOf, refNodeOf, textRunsOf } from "./reading.ts";
import { Scrolling } from "./scrolling.ts";
import { Typing } from "./typing.ts";
import { Watcher } from "./watcher.ts";

/** What a right click is on a touch screen. */
const contextMenuHoldMs = 600;

function outOfReach(ref: string, { element, box, side }: Item, { layers }: Tree): AtlError {
  const { modal, keyboard } = layers;
  if (modal && layers.isBehindModal(element)) {
    const cover = `${modal.type.toLowerCase()} ${JSON.stringify(modal.label)}`;
    return new AtlError(
      "not_actionable",
      `${ref} is behind the ${cover}.`,
      "Answer that first, with `dialog` or one of its buttons.",
    );
  }
  if (keyboard && bottomOf(box) > keyboard.box.y) {
    return new AtlError(
      "not_actionable",
      `${ref} is covered by the keyboard.`,
      "Put it away with `hideKeyboard`.",
    );
  }
  const why = side ? "is off the screen, and scrolling did not bring it into view" : "is hidden or covered";
  return new AtlError("not_actionable", `${ref} ${why}.`, "See what can be reached with `observe`.");
}

function requireRealInput({ input }: InputOptions): void {
  if (input === "dom")
    throw new AtlError("unsupported", "An app has no page to send events to.", "Leave out `input`.");
}

/** A device's display, whichever app is on it. */
export class NativeScreen implements Screen {
  readonly id = "native";
  readonly queue: Queue;
  readonly foreground: Foreground;
  readonly watcher: Watcher;
  readonly #runner: Runner;
  readonly #scrolling: Scrolling;
  readonly #typing: Typing;
  readonly #choosing: Choosing;
  #notes: string[] = [];

  constructor(
    readonly device: NativeDevice,
    events: Events,
  ) {
    const { queue, runner } = device;
    this.queue = queue;
    this.#runner = runner;
    this.foreground = new Foreground(runner, events);
    this.watcher = new Watcher(runner, this.foreground, events);
    this.#scrolling = new Scrolling(runner, this.watcher);
    this.#typing = new Typing(runner, this.watcher);
    this.#choosing = new Choosing(runner, this.watcher);
  }

  async read(options: ReadOptions, deadline: Deadline): Promise<Reading> {
    const tree = await this.watcher.tree(deadline);
    const outer = options.within === undefined ? undefined : this.watcher.item(options.within);
    return readingOf(tree, { ...options, outer, bundleId: this.foreground.bundleId }, this.watcher.refs);
  }

  async byRef(ref: string, deadline: Deadline): Promise<RefNode> {
    await this.watcher.tree(deadline);
    return refNodeOf(this.watcher.item(ref), this.watcher.refs);
  }

  bySelector(): Promise<never> {
    return Promise.reject(
      new AtlError(
        "unsupported",
        "Apps have no CSS selectors.",
        "Use `name`, a `ref`, or `find` with `by: identifier`.",
      ),
    );
  }

  async focused(deadline: Deadline): Promise<RefNode | undefined> {
    const focused = await this.#typing.focused(deadline);
    return focused && { ...refNodeOf(focused.item, this.watcher.refs), focused: true };
  }

  /** A gesture follows, so the size comes from the read that it will need anyway. */
  async viewport(deadline: Deadline): Promise<Size> {
    if (!memoryOf(this).shown) await this.watcher.tree(deadline).catch(ignoring("unreadable_screen"));
    return screenSizeOf(await this.watcher.baseline(deadline)) ?? this.#runner.windowSize(deadline);
  }

  nextChange(maxMs: number, deadline: Deadline): Promise<void> {
    return this.watcher.nextChange(maxMs, deadline);
  }

  seek(step: number, deadline: Deadline): Promise<boolean> {
    return this.#scrolling.seek(step, deadline);
  }

  async reach(ref: string, deadline: Deadline): Promise<Reached> {
    const item = await this.#scrolling.reveal(ref, deadline);
    if (!item.tap) throw outOfReach(ref, item, await this.watcher.tree(deadline));
    return { ...refNodeOf(item, this.watcher.refs), tap: item.tap };
  }

  async perform(input: () => Promise<void>, deadline: Deadline): Promise<Effects> {
    const baseline = await this.watcher.baseline(deadline);
    const notes: string[] = (this.#notes = []);
    await input();
    // Input that ends with a read of its own, as typing and scrolling do, has seen its outcome.
    const settled =
      this.watcher.fresh(deadline) ??
      (await this.watcher.settle(baseline, deadline).catch(ignoring("unreadable_screen")));
    if (settled === false) notes.push("The screen is still moving or loading.");
    return { notes, input: "real" };
  }

  tap(point: Point, options: TapOptions, deadline: Deadline): Promise<void> {
    const holdMs = options.holdMs || (options.button === "right" ? contextMenuHoldMs : undefined);
    return this.#send(options, () => this.#runner.tap(point, { count: options.count, holdMs }, deadline));
  }

  gesture(gesture: Gesture, options: InputOptions, deadline: Deadline): Promise<void> {
    return this.#send(options, () => this.#runner.gesture(gesture, deadline));
  }

  async press(stroke: KeyStroke, options: InputOptions, deadline: Deadline): Promise<void> {
    const isTyped = stroke.modifiers.length === 0 && /^(?:Enter|Backspace|.)$/u.test(stroke.key);
    if (isTyped) await this.#typing.requireListener(deadline);
    await this.#send(options, () => this.#runner.pressKey(stroke, deadline));
  }

  async focus(node: Reached, options: InputOptions, deadline: Deadline): Promise<void> {
    requireRealInput(options);
    if (!node.editable)
      throw new AtlError(
        "not_actionable",
        `${node.ref} is a ${node.role}, and in an app only text fields take focus.`,
        "Use `click` to tap it.",
      );
    await this.#typing.focus(node, deadline);
  }

  async enter(node: Reached, entry: TextEntry, deadline: Deadline): Promise<string | undefined> {
    requireRealInput(entry);
    if (node.editable) {
      const note = await this.#typing.enter(node, entry, deadline);
      if (note) this.#notes.push(note);
      // XCTest gives a field's placeholder for its value when it is empty, so the two read alike.
      return entry.replace && entry.text === node.placeholder ? "" : undefined;
    }
    if (node.role === "slider") return this.#choosing.slide(node.ref, entry.text, deadline);
    const chosen = await this.#choosing.choose(node.ref, [entry.text], deadline);
    if (chosen !== undefined) return chosen;
    throw new AtlError(
      "not_actionable",
      `${node.ref} is a ${node.role}, which takes no text.`,
      "Fill a text field, slider or picker wheel.",
    );
  }

  choose(node: Reached, choices: string[], deadline: Deadline): Promise<string | undefined> {
    return this.#choosing.choose(node.ref, choices, deadline);
  }

  scroll(request: ScrollRequest, deadline: Deadline): Promise<Point> {
    return this.#scrolling.scroll(request, deadline);
  }

  async picture(area: "screen" | "page" | Box, deadline: Deadline): Promise<Picture> {
    const size = this.watcher.fresh(deadline)?.layers.screen ?? (await this.#runner.windowSize(deadline));
    const whole = { png: await this.#runner.screenshot(deadline), box: { x: 0, y: 0, ...size } };
    return typeof area === "string" ? whole : crop(whole, area);
  }

  async textRuns(deadline: Deadline): Promise<TextRun[]> {
    return textRunsOf(await this.watcher.tree(deadline));
  }

  dialog(deadline: Deadline): Promise<Dialog | undefined> {
    return this.#runner.alert(deadline);
  }

  answerDialog(answer: DialogAnswer, deadline: Deadline): Promise<void> {
    return this.watcher.disturb(() => this.#runner.answerAlert(answer, deadline));
  }

  async #send(options: InputOptions, input: () => Promise<void>): Promise<void> {
    requireRealInput(options);
    await this.watcher.disturb(input);
  }
}
