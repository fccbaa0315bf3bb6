import type { Alert, App, Launch } from "./app.ts";
import { WdaError } from "./errors.ts";
import { alertView, keyboardWindow, statusBarWindow } from "./overlays.ts";
import { rect, viewsAt, type Field, type Touch, type View } from "./view.ts";

export const springboard = "com.apple.springboard";

/** In milliseconds: how late an app starts a transition, how long that takes, and how long the keyboard takes. */
export const awkward = { lateMs: 60, transitionMs: 200, keyboardMs: 120 };
export const instant = { lateMs: 0, transitionMs: 0, keyboardMs: 0 };

export const progress = (startsAt: number, ms: number) =>
  performance.now() >= startsAt + ms ? 1 : Math.max(0, (performance.now() - startsAt) / (ms || 1));

/** The state of one simulated phone. It outlives any runner that serves it. */
export class Phone {
  readonly apps = new Map<string, App>();
  readonly running = new Set<string>();
  /** Apps whose main thread is blocked. */
  readonly frozen = new Set<string>();
  /** Apps that answer, but whose main thread always has work. */
  readonly neverIdle = new Set<string>();
  readonly touches: Touch[] = [];
  readonly hardwareKeys: { key: string; modifierFlags: number }[] = [];
  readonly alerts: Alert[] = [];
  front = springboard;
  portraitSize = { width: 390, height: 844 };
  scale = 3;
  orientation = "PORTRAIT";
  clipboard = "";
  locked = false;
  timing = awkward;
  focused: Field | undefined;
  #keyboardRoseAt: number | undefined;

  constructor() {
    const icon = (app: App, at: number): View => ({
      type: "Icon",
      label: app.name,
      rect: rect(27 + (at % 4) * 90, 70 + Math.floor(at / 4) * 100, 64, 84),
      onTap: () => this.launch(app.bundleId),
    });
    this.install({
      bundleId: springboard,
      name: " ",
      system: true,
      views: () => [...this.apps.values()].slice(1).map(icon),
    });
    this.running.add(springboard);
  }

  get screen() {
    const { width, height } = this.portraitSize;
    return this.orientation.includes("LANDSCAPE") ? rect(0, 0, height, width) : rect(0, 0, width, height);
  }

  get alert() {
    return (
      this.alerts.findLast(({ bundleId }) => !bundleId) ??
      this.alerts.findLast(({ bundleId }) => bundleId === this.front)
    );
  }

  /** The app that WebDriverAgent reads and touches. */
  get active() {
    return this.apps.get(this.alert && !this.alert.bundleId ? springboard : this.front)!;
  }

  get keyboardShown() {
    return this.#keyboardRoseAt !== undefined;
  }

  install<Installed extends App>(app: Installed) {
    this.apps.set(app.bundleId, app);
    return app;
  }

  async uninstall(bundleId: string) {
    await this.terminate(bundleId);
    this.apps.delete(bundleId);
  }

  /** A running app is only brought to the front. */
  async launch(bundleId: string, launch: Partial<Launch> = {}) {
    const app = this.apps.get(bundleId);
    if (!app) {
      throw new WdaError(
        "invalid argument",
        `Error Domain=FBSOpenApplicationServiceErrorDomain Code=1 "The request to open "${bundleId}" failed."`,
      );
    }
    if (!this.running.has(bundleId)) {
      this.running.add(bundleId);
      await app.launched?.({ arguments: launch.arguments ?? [], environment: launch.environment ?? {} });
    }
    if (this.front === bundleId) return;
    const behind = this.apps.get(this.front);
    this.front = bundleId;
    this.hideKeyboard();
    await behind?.wentBehind?.();
    await app.cameToFront?.();
  }

  /** Also what a crash looks like from outside. Gives whether the app was running. */
  async terminate(bundleId: string) {
    if (bundleId === springboard || !this.running.delete(bundleId)) return false;
    this.frozen.delete(bundleId);
    for (const alert of this.alerts.filter((shown) => shown.bundleId === bundleId)) this.withdrawAlert(alert);
    if (this.front === bundleId) await this.launch(springboard);
    await this.apps.get(bundleId)?.terminated?.();
    return true;
  }

  async openUrl(url: string) {
    const scheme = url.slice(0, url.indexOf(":"));
    const app = [...this.apps.values()].findLast(({ schemes }) => schemes?.includes(scheme));
    if (!app)
      throw new WdaError(
        "unknown error",
        `Error Domain=LSApplicationWorkspaceErrorDomain Code=115 "No app opens ${scheme}:"`,
      );
    await this.launch(app.bundleId);
    await app.openUrl?.(url);
  }

  async rotate(orientation: string) {
    this.orientation = orientation;
    for (const bundleId of this.running) await this.apps.get(bundleId)?.rotated?.();
  }

  showAlert(alert: Alert) {
    this.alerts.push(alert);
    return alert;
  }

  withdrawAlert(alert: Alert) {
    if (this.alerts.includes(alert)) this.alerts.splice(this.alerts.indexOf(alert), 1);
    if (alert.field && this.focused === alert.field) this.hideKeyboard();
  }

  async answerAlert(alert: Alert, button: string) {
    this.withdrawAlert(alert);
    await alert.onAnswer?.(button, alert.field?.text);
  }

  /** Without a field, typed text goes to the app's own `type`. */
  showKeyboard(field?: Field) {
    this.focused = field;
    this.#keyboardRoseAt ??= performance.now();
  }

  hideKeyboard() {
    this.focused = undefined;
    this.#keyboardRoseAt = undefined;
  }

  async tree(): Promise<View> {
    const { screen, active, alert } = this;
    const overlay = alert ? [alertView(alert, screen, (button) => this.answerAlert(alert, button))] : [];
    const content = alert && !alert.bundleId ? [] : await active.views();
    const windows: View[] = [{ type: "Window", rect: screen, children: [...content, ...overlay] }];
    if (this.keyboardShown) {
      windows.push(
        keyboardWindow(screen, this.#keyboardProgress(), this.focused?.returnKey ?? "return", (text) =>
          this.type(text),
        ),
      );
    }
    return {
      type: "Application",
      label: active.name,
      rect: screen,
      children: [...windows, statusBarWindow(screen)],
    };
  }

  /** Resolves a touch by its coordinates alone. */
  async touch(touch: Touch) {
    this.touches.push(touch);
    await this.#deliver(touch);
  }

  async #deliver(touch: Touch) {
    const [{ from, to }, second] = touch.fingers as [Touch["fingers"][0], Touch["fingers"][0]?];
    const views = viewsAt([await this.tree()], from).filter((view) => view.enabled !== false);
    const by = { x: to.x - from.x, y: to.y - from.y };
    const gap = (end: "from" | "to") =>
      Math.hypot(second![end].x - touch.fingers[0]![end].x, second![end].y - touch.fingers[0]![end].y);
    for (const view of views) {
      if (second) {
        if (view.onPinch) return view.onPinch(gap("to") / gap("from"));
      } else if (Math.hypot(by.x, by.y) >= 10) {
        // A handler that gives false leaves the pan to the views around it.
        if (view.onPan && (await view.onPan(by, touch)) !== false) return;
      } else if (touch.holdMs >= 500 && view.onHold) return view.onHold();
      else if (touch.count === 2 && view.onDoubleTap) return view.onDoubleTap();
      else if (view.field) return this.showKeyboard(view.field);
      else if (view.onTap) return view.onTap(touch);
    }
    if (!views.some((view) => view.opaque)) await this.active.touch?.(touch);
  }

  async type(text: string) {
    const field = this.focused;
    if (!field) {
      // With nothing to take them, keys are lost without an error.
      await this.active.type?.(text);
      return;
    }
    // Keys that come while the keyboard is still rising are lost.
    for (const character of Array.from(text).slice(this.#keyboardProgress() < 1 ? 2 : 0)) {
      if (character === "\n") (field.onReturn ?? (() => this.hideKeyboard()))();
      else if (character === "\b") field.text = Array.from(field.text).slice(0, -1).join("");
      else field.text = field.format?.(field.text + character) ?? field.text + character;
    }
  }

  #keyboardProgress() {
    return progress(this.#keyboardRoseAt ?? 0, this.timing.keyboardMs);
  }
}
