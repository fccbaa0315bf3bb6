import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode, ignoring } from "../../core/errors.ts";
import type { Hub } from "../../core/hub.ts";
import type { Queue } from "../../core/queue.ts";
import type { KeyStroke } from "../../core/screen/keys.ts";
import {
  roundBox,
  centreOf,
  type Box,
  type Dialog,
  type Point,
  type Reading,
  type RefNode,
  type TextRun,
  type Reached,
} from "../../core/screen/model.ts";
import { labelOf } from "../../core/screen/outline.ts";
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
import { GoneBeforeScript } from "../inspector/target.ts";
import type { Evaluated, PageApi, SentFile } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";
import { Input } from "./input.ts";
import { Interruptions } from "./interruptions.ts";
import { PageFrame, type Activity, type Method, type Returned } from "./page-frame.ts";
import { Performer } from "./performer.ts";
import { Pictures } from "./pictures.ts";
import { nodeOutward } from "./placement.ts";
import { Reader } from "./reader.ts";
import { about, Refs } from "./refs.ts";

/** A tab as a screen. */
export class WebScreen implements Screen {
  readonly #refs = new Refs();
  readonly #top: PageFrame;
  readonly #reader: Reader;
  readonly #performer: Performer;
  readonly #input: Input;
  readonly #pictures: Pictures;

  constructor(
    readonly tab: Tab,
    hub: Hub,
  ) {
    const activity: Activity = { action: 0, frames: new Set(), interruptions: new Interruptions(tab) };
    const refs = this.#refs;
    this.#top = new PageFrame(tab, activity);
    this.#reader = new Reader(tab, this.#top, refs);
    this.#performer = new Performer(tab, this.#top, activity);
    this.#input = new Input(
      tab,
      { refs, reader: this.#reader, performer: this.#performer },
      hub.settings.input,
    );
    this.#pictures = new Pictures(tab, this.#top, refs);
    tab.on("document", () => refs.clear());
  }

  get id(): string {
    return this.tab.id;
  }

  get queue(): Queue {
    return this.tab.page.queue;
  }

  read(options: ReadOptions, deadline: Deadline): Promise<Reading> {
    return this.#reader.read(options, deadline);
  }

  byRef(ref: string, deadline: Deadline): Promise<RefNode> {
    return this.#reader.byRef(ref, deadline);
  }

  bySelector(
    selector: string,
    limit: number,
    deadline: Deadline,
  ): Promise<{ nodes: RefNode[]; total: number }> {
    return this.#reader.bySelector(selector, limit, deadline);
  }

  focused(deadline: Deadline): Promise<RefNode | undefined> {
    return this.#reader.focused(deadline);
  }

  /** Asks the top frame something that changes nothing. */
  ask<M extends Method>(method: M, args: Parameters<PageApi[M]>, deadline: Deadline): Promise<Returned<M>> {
    return this.#reader.steadily(deadline, () => this.#top.call(method, args, deadline));
  }

  async viewport(deadline: Deadline): Promise<Box> {
    return roundBox((await this.ask("extent", [], deadline)).view);
  }

  async nextChange(maxMs: number, deadline: Deadline): Promise<void> {
    await deadline.atMost(
      maxMs,
      this.#top.call("nextChange", [maxMs], deadline).catch(ignoring("stale_ref")),
    );
  }

  async reach(ref: string, deadline: Deadline): Promise<Reached> {
    const { frame, key } = this.#refs.homeOf(ref);
    const inFrames = async (): Promise<Reached> => {
      let node = await frame.call("reach", [key], deadline);
      for (let { owner } = frame; owner; { owner } = owner.parent) {
        node = nodeOutward(await owner.parent.call("reachInFrame", [owner.key, node.tap], deadline), node);
      }
      return { ...node, ref };
    };
    return about(ref, inFrames());
  }

  async perform(input: () => Promise<void>, deadline: Deadline): Promise<Effects> {
    const effects = await this.#performer.perform(input, deadline);
    this.#reader.vouchFor(this.#performer.standing, deadline);
    return effects;
  }

  /** Waits briefly for the requests that a page makes as it loads, which may bring what it shows. */
  awaitContent(deadline: Deadline): Promise<void> {
    return this.#performer.awaitContent(deadline);
  }

  tap(point: Point, options: TapOptions, deadline: Deadline): Promise<void> {
    return this.#input.tap(point, options, deadline);
  }

  hover(point: Point, options: InputOptions, deadline: Deadline): Promise<void> {
    return this.#input.hover(point, options, deadline);
  }

  gesture(gesture: Gesture, options: InputOptions, deadline: Deadline): Promise<void> {
    return this.#input.gesture(gesture, options, deadline);
  }

  press(stroke: KeyStroke, options: InputOptions, deadline: Deadline): Promise<void> {
    return this.#input.press(stroke, options, deadline);
  }

  async focus(node: Reached, options: InputOptions, deadline: Deadline): Promise<void> {
    const { frame, key } = await this.#touchField(node, options, deadline);
    await about(labelOf(node), this.#input.inPage(frame, "focus", [key], deadline));
  }

  async enter(node: Reached, entry: TextEntry, deadline: Deadline): Promise<string | undefined> {
    const { frame, key } = await this.#touchField(node, entry, deadline).catch((error: unknown) => {
      if (!hasCode(error, "dialog_open") || !deadline.mayHaveActed) throw error;
      // Any other action that a dialog cuts short has happened; this one has not.
      const message = `Nothing was entered in ${labelOf(node)}. ${error.message}`;
      throw new AtlError("not_actionable", message, error.hint, error.details);
    });
    const entered = this.#input.inPage(frame, "enter", [key, entry.text, entry.replace], deadline);
    return (await about(labelOf(node), entered)) ?? undefined;
  }

  async choose(node: Reached, choices: string[], deadline: Deadline): Promise<string | undefined> {
    if (!node.options) {
      this.#performer.quiet = true;
      return undefined;
    }
    const { frame, key } = this.#refs.homeOf(node.ref);
    return (
      (await about(labelOf(node), this.#input.inPage(frame, "choose", [key, choices], deadline))) ?? undefined
    );
  }

  /** Gives whether the page handled the paste itself. */
  async paste(
    node: RefNode | undefined,
    text: string,
    files: SentFile[],
    deadline: Deadline,
  ): Promise<boolean> {
    const { frame, key } = this.#homeOrTop(node?.ref);
    return (
      (await about(node?.ref ?? "", this.#input.inPage(frame, "paste", [key, text, files], deadline))) ?? true
    );
  }

  async upload(node: RefNode | undefined, files: SentFile[], deadline: Deadline): Promise<"input" | "drop"> {
    const { frame, key } = this.#homeOrTop(node?.ref);
    return (
      (await about(
        node ? labelOf(node) : "The file input",
        this.#input.inPage(frame, "upload", [key, files], deadline),
      )) ?? "input"
    );
  }

  async scroll({ direction, distance, within }: ScrollRequest, deadline: Deadline): Promise<Point> {
    const { frame, key } = this.#homeOrTop(within);
    const move = async (where: PageFrame): Promise<Point> =>
      (await this.#input.inPage(
        where,
        "scroll",
        [{ direction, distance, within: key ?? undefined }],
        deadline,
      )) ?? { x: 0, y: 0 };
    const moved = await about(within ?? "", move(frame));
    if (within !== undefined || moved.x !== 0 || moved.y !== 0) return moved;
    // A page that is only a frame around another scrolls inside it.
    const middle = centreOf(await this.viewport(deadline));
    const inner = await this.#reader.frameAt(middle, deadline);
    return inner.frame === frame ? moved : move(inner.frame);
  }

  /** Runs a caller's script in the top frame. Call it inside `perform`. */
  async evaluate(script: string, deadline: Deadline): Promise<unknown> {
    // A tab that closes, or shows a dialog, before the script is sent does not do so because of it.
    await this.tab.prepare(deadline);
    const { value, quiet, standing } = await this.#top
      .act("evaluate", [script], deadline)
      .catch((error: unknown): Evaluated => {
        if (hasCode(error, "script_error"))
          throw new AtlError(error.code, this.tab.session.hub.passwords.hideIn(error.message), error.hint);
        if (!hasCode(error, "stale_ref") || error instanceof GoneBeforeScript) throw error;
        this.tab.note("The page navigated before the script gave its value.");
        return { value: null, quiet: false };
      });
    this.#performer.standing = standing;
    this.#performer.quiet =
      quiet === "so far"
        ? Boolean(await this.#top.call("staysQuiet", [], deadline).catch(ignoring("stale_ref")))
        : quiet;
    return value;
  }

  /** Calls `source`, a function, with a ref's element (or the top document's root) and an argument, in that element's frame. */
  callOn(ref: string | undefined, source: string, argument: unknown, deadline: Deadline): Promise<unknown> {
    const { frame, key } = this.#homeOrTop(ref);
    return about(ref ?? "", frame.call("apply", [key, source, argument], deadline));
  }

  /** The ref of the root element inside an `iframe`, given by the key that `callOn`'s function got for it. */
  async frameRoot(
    ref: string | undefined,
    frameKey: string,
    deadline: Deadline,
  ): Promise<string | undefined> {
    const child = await this.#homeOrTop(ref).frame.child(frameKey, deadline);
    const [root] = (await child?.call("select", [":root", 1], deadline))?.nodes ?? [];
    return child && root && this.#refs.adopt(root, child).ref;
  }

  picture(area: "screen" | "page" | Box, deadline: Deadline): Promise<Picture> {
    return this.#reader.steadily(deadline, () => this.#pictures.take(area, deadline));
  }

  textRuns(deadline: Deadline): Promise<TextRun[]> {
    return this.#reader.textRuns(deadline);
  }

  drawMarks(refs: string[], deadline: Deadline): Promise<void> {
    return this.#pictures.drawMarks(refs, deadline);
  }

  async dialog(deadline: Deadline): Promise<Dialog | undefined> {
    // A device that finds one, or finds it answered, tells the tab.
    await this.tab.page.dialog(deadline);
    return this.tab.dialog;
  }

  async answerDialog(answer: DialogAnswer, deadline: Deadline): Promise<void> {
    if (!(await this.dialog(deadline)))
      throw new AtlError("not_found", "No dialog is open.", "Look with `observe`.");
    await this.tab.page.answerDialog(answer, deadline);
  }

  #homeOrTop(ref: string | undefined): { frame: PageFrame; key: string | null } {
    return ref === undefined ? { frame: this.#top, key: null } : this.#refs.homeOf(ref);
  }

  /** A person taps a field before typing, and on iOS nothing else brings the keyboard up. */
  async #touchField(
    node: Reached,
    options: InputOptions,
    deadline: Deadline,
  ): Promise<{ frame: PageFrame; key: string }> {
    const home = this.#refs.homeOf(node.ref);
    if (node.needsTap && this.#input.isReal("tap", options))
      await this.tap(node.tap, { input: options.input, ref: node.ref }, deadline);
    return home;
  }
}
