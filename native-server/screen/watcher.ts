import type { Deadline } from "../../core/deadline.ts";
import { AtlError, ignoring } from "../../core/errors.ts";
import type { Events } from "../../core/events.ts";
import type { Runner } from "../device.ts";
import type { Item } from "../tree/place.ts";
import { Refs } from "../tree/refs.ts";
import { gist, hasSpinner, mayMoveOn, rootAttribute } from "../tree/skim.ts";
import { isLoading, isSliding, readTree, type Tree } from "../tree/tree.ts";
import type { Foreground } from "./foreground.ts";
import { alertOf } from "./reading.ts";

/** How long after input an app may take to start its answer. */
const lateStartMs = 450;
/** The length of iOS's standard transitions. */
const transitionMs = 350;
const settleCapMs = 2000;
const pollMs = 150;

/** Reads the screen as seldom as it can. XCTest sends no events, so changes are found by polling. */
export class Watcher {
  readonly refs = new Refs();
  #latest?: { xml: string; tree: Tree; repeated: boolean };
  /** The call that the latest tree is still good for. */
  #freshFor?: Deadline;
  /** A cheap read that one call has made ahead of its input. */
  #baseline?: { xml: string; deadline: Deadline };

  constructor(
    private readonly runner: Runner,
    private readonly foreground: Foreground,
    private readonly events: Events,
  ) {}

  /** The tree that this call has already read, if nothing has happened since. */
  fresh(deadline: Deadline): Tree | undefined {
    return this.#freshFor === deadline ? this.#latest?.tree : undefined;
  }

  async tree(deadline: Deadline): Promise<Tree> {
    return this.fresh(deadline) ?? this.#read(deadline);
  }

  /** Like `tree`, but lets a transition that is under way end first. */
  async stillTree(deadline: Deadline): Promise<Tree> {
    const tree = await this.tree(deadline);
    if (this.#latest?.repeated || !isSliding(tree)) return tree;
    await deadline.pause(transitionMs);
    return this.#read(deadline);
  }

  /** The element that a ref names in the latest tree. */
  item(ref: string): Item {
    const item = this.refs.itemOf(ref);
    if (item) return item;
    throw new AtlError(
      "stale_ref",
      `${ref} is not on the screen now.`,
      "Look again with `observe`, and use a ref from there.",
    );
  }

  /** Runs anything that may change the screen. */
  async disturb<T>(input: () => Promise<T>): Promise<T> {
    this.#expire();
    try {
      return await input();
    } finally {
      this.#expire();
    }
  }

  /** The screen before input, to pass to `settle`. */
  async baseline(deadline: Deadline): Promise<string> {
    if (this.#freshFor === deadline && this.#latest) return this.#latest.xml;
    if (this.#baseline?.deadline === deadline) return this.#baseline.xml;
    // Input must still go out when it is what ends a freeze, as Home does.
    const xml = (await this.runner.source("cheap", deadline).catch(ignoring("app_frozen"))) ?? "";
    this.#baseline = { xml, deadline };
    // A full read finds out if the app has crashed, before its input goes to the home screen.
    const otherApp =
      xml && this.#latest && rootAttribute(xml, "name") !== rootAttribute(this.#latest.xml, "name");
    if (otherApp) await this.#read(deadline).catch(ignoring("unreadable_screen"));
    return xml;
  }

  /** Waits for the screen's answer to input, in at most four reads unless it keeps moving. False if it never rests. */
  async settle(baseline: string, deadline: Deadline, mayStartLate = true): Promise<boolean> {
    const startedAt = performance.now();
    const wait = (ms: number): Promise<void> =>
      deadline.pause(Math.max(0, Math.min(ms, deadline.remainingMs / 2)));
    const wasLoading = hasSpinner(baseline);
    const isBusy = (tree: Tree): boolean => isSliding(tree) || (!wasLoading && isLoading(tree));
    const before = gist(baseline);
    let seen = await this.#glance(deadline);
    if (mayStartLate && (seen === before || mayMoveOn(before, seen))) {
      await wait(startedAt + lateStartMs - performance.now());
      seen = await this.#glance(deadline);
    }
    let tree = await this.#read(deadline);
    if (this.#gist() === seen && (seen === before || !isBusy(tree))) return true;
    do {
      await wait(transitionMs);
      tree = await this.#read(deadline);
      const atRest = this.#latest?.repeated && !isLoading(tree);
      if (atRest || !isBusy(tree)) return true;
    } while (performance.now() - startedAt < settleCapMs && deadline.remainingMs > 2 * transitionMs);
    return false;
  }

  async nextChange(maxMs: number, deadline: Deadline): Promise<void> {
    const endsAt = performance.now() + maxMs;
    const before = this.#gist();
    this.#expire();
    do await deadline.pause(Math.max(0, Math.min(pollMs, endsAt - performance.now())));
    while (performance.now() < endsAt && (await this.#glance(deadline)) === before);
  }

  #expire(): void {
    this.#freshFor = this.#baseline = undefined;
  }

  #gist(): string {
    return gist(this.#latest?.xml ?? "");
  }

  async #glance(deadline: Deadline): Promise<string> {
    return gist(await this.runner.source("cheap", deadline));
  }

  async #read(deadline: Deadline): Promise<Tree> {
    const xml = await this.runner.source("full", deadline);
    const earlier = this.#latest;
    const repeated = xml === earlier?.xml;
    const tree = repeated ? earlier.tree : readTree(xml);
    const sameApp = tree.appName === earlier?.tree.appName ? this.foreground.bundleId : undefined;
    const bundleId = tree.bundleId ?? sameApp ?? (await this.runner.activeApp(deadline));
    if (!repeated) this.refs.follow(tree);
    this.#latest = { xml, tree, repeated };
    this.#announceAlert(tree, earlier?.tree);
    await this.foreground.noteInFront(bundleId, deadline);
    this.#freshFor = deadline;
    return tree;
  }

  #announceAlert(tree: Tree, earlier: Tree | undefined): void {
    const alert = tree.layers.modal?.label !== earlier?.layers.modal?.label && alertOf(tree);
    if (alert)
      this.events.emit("dialog", { dialogType: alert.type, text: alert.text, buttons: alert.buttons });
  }
}
