import { z } from "zod";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode, ignoring } from "../../core/errors.ts";
import { buttonNamed } from "../../core/screen/dialog-button.ts";
import type { KeyStroke } from "../../core/screen/keys.ts";
import type { Box, Dialog, Point, Size } from "../../core/screen/model.ts";
import type { DialogAnswer, Gesture } from "../../core/screen/screen.ts";
import {
  alertWith,
  type AppState,
  type ElementQuery,
  type HardwareButton,
  type LaunchOptions,
  type Orientation,
  type Runner,
} from "../../native-server/device.ts";
import { buttonTo } from "./alert-buttons.ts";
import { Connection } from "./connection.ts";
import { asHardwareKey, asText } from "./keys.ts";
import type { LineOptions } from "./line.ts";
import { gestureActions, panActions } from "./touches.ts";
import { element, type Transport } from "./transport.ts";

const anyText = z.string();
const size = z.object({ width: z.number(), height: z.number() });
const box = size.extend({ x: z.number(), y: z.number() });
const withBox = z.object({ rect: box });

const orientations: Record<Orientation, { name: string; degrees: number }> = {
  portrait: { name: "PORTRAIT", degrees: 0 },
  landscape: { name: "LANDSCAPE", degrees: 270 },
  landscapeRight: { name: "UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT", degrees: 90 },
  upsideDown: { name: "UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN", degrees: 180 },
};
/** The tag and the order already give `type` and `index`; XCTest is slow to work out `visible` and `accessible`. */
const leftOut = { full: "type,index", cheap: "type,index,visible,accessible,traits" };
const motionMs = 250;
const turnWaitMs = 2000;
const turnCheckMs = 150;

/** By XCUIApplicationState: unknown, not running, suspended, in the background, in front. */
const appStates: AppState[] = ["notRunning", "notRunning", "background", "background", "running"];

function checked<Value>(shape: z.ZodType<Value>, value: unknown, path: string): Value {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new AtlError(
    "device_error",
    `The runner's answer to ${path} is not what WebDriverAgent gives.`,
    "Check the runner's version.",
  );
}

function locatorOf(query: ElementQuery): { using: string; value: string } {
  if ("type" in query) return { using: "class name", value: `XCUIElementType${query.type}` };
  if ("name" in query) return { using: "accessibility id", value: query.name };
  return { using: "predicate string", value: query.predicate };
}

function meansNotInstalled({ code, message, details }: AtlError): boolean {
  const missing = /not installed|unknown to FrontBoard|returned nil|NotFound|not found/i;
  return code === "device_error" && (details.runnerError === "invalid argument" || missing.test(message));
}

/** XCTest, through WebDriverAgent's routes. */
export class WdaClient implements Runner {
  readonly #connection: Connection;

  constructor(transport: Transport, options: LineOptions = {}) {
    this.#connection = new Connection(transport, options);
  }

  /** Forgets the session and drops the connections: for when the runner has been replaced, or ATL stops. */
  reset(): void {
    this.#connection.reset();
  }

  async source(detail: "full" | "cheap", deadline: Deadline): Promise<string> {
    const path = `/source?format=xml&excluded_attributes=${leftOut[detail]}`;
    const read = (): Promise<string> => this.#get(path, anyText, deadline);
    try {
      return await read();
    } catch (error) {
      // The runner takes an app that is never idle for a frozen one. Screenshots do not need the app.
      if (!hasCode(error, "app_frozen") || !(await this.#isMoving(deadline))) throw error;
      this.#connection.guardAgainstFreeze(false);
      return read();
    }
  }

  async #isMoving(deadline: Deadline): Promise<boolean> {
    const before = await this.screenshot(deadline);
    await deadline.pause(motionMs);
    return !before.equals(await this.screenshot(deadline));
  }

  async screenshot(deadline: Deadline): Promise<Buffer> {
    return Buffer.from(await this.#get("/screenshot", anyText, deadline), "base64");
  }

  windowSize(deadline: Deadline): Promise<Size> {
    return this.#get("/window/size", size, deadline);
  }

  tap(
    { x, y }: Point,
    { count, holdMs }: { count?: 1 | 2; holdMs?: number },
    deadline: Deadline,
  ): Promise<void> {
    if (holdMs) return this.#input("/wda/touchAndHold", { x, y, duration: holdMs / 1000 }, deadline);
    return this.#input(count === 2 ? "/wda/doubleTap" : "/wda/tap", { x, y }, deadline);
  }

  gesture(gesture: Gesture, deadline: Deadline): Promise<void> {
    return this.#input("/actions", gestureActions(gesture), deadline);
  }

  pan(from: Point, to: Point, deadline: Deadline): Promise<void> {
    return this.#input("/actions", panActions(from, to), deadline);
  }

  async typeText(text: string, deadline: Deadline): Promise<void> {
    await this.#input("/wda/keys", { value: [text] }, deadline).catch((error: unknown) => {
      // XCTest's own words can quote the text, which may be a password.
      if (!hasCode(error, "device_error", "not_found")) throw error;
      throw new AtlError(
        "not_actionable",
        "The runner could not type: nothing has keyboard focus.",
        "Tap a text field first.",
      );
    });
  }

  pressKey(stroke: KeyStroke, deadline: Deadline): Promise<void> {
    const text = asText(stroke);
    if (text !== undefined) return this.typeText(text, deadline);
    return this.#input("/wda/element/0/keyboardInput", { keys: [asHardwareKey(stroke)] }, deadline);
  }

  async findElements(query: ElementQuery, deadline: Deadline, within?: string): Promise<string[]> {
    const path = within === undefined ? "/elements" : `/element/${within}/elements`;
    const found = await this.#connection.read({ method: "POST", path, body: locatorOf(query) }, deadline);
    return checked(z.array(element), found, path);
  }

  async focusedElement(deadline: Deadline): Promise<{ handle: string; box: Box } | undefined> {
    const path = "/element/active";
    const found = await this.#connection.read({ method: "GET", path }, deadline).catch(ignoring("not_found"));
    if (found === undefined) return undefined;
    return { handle: checked(element, found, path), box: checked(withBox, found, path).rect };
  }

  elementBox(handle: string, deadline: Deadline): Promise<Box> {
    return this.#get(`/element/${handle}/rect`, box, deadline);
  }

  async elementLabel(handle: string, deadline: Deadline): Promise<string> {
    return (await this.#get(`/element/${handle}/attribute/label`, z.string().nullable(), deadline)) ?? "";
  }

  clickElement(handle: string, deadline: Deadline): Promise<void> {
    return this.#input(`/element/${handle}/click`, {}, deadline);
  }

  clearElement(handle: string, deadline: Deadline): Promise<void> {
    return this.#input(`/element/${handle}/clear`, {}, deadline);
  }

  setElementValue(handle: string, value: string, deadline: Deadline): Promise<void> {
    return this.#input(`/element/${handle}/value`, { value }, deadline);
  }

  async alert(deadline: Deadline): Promise<Dialog | undefined> {
    try {
      const text = await this.#get("/alert/text", anyText, deadline);
      const buttons = await this.#get("/wda/alert/buttons", z.array(z.string()), deadline);
      return alertWith(text, buttons);
    } catch (error) {
      return ignoring("not_found")(error);
    }
  }

  async answerAlert({ accept, button, text }: DialogAnswer, deadline: Deadline): Promise<void> {
    const buttons = await this.#get("/wda/alert/buttons", z.array(z.string()), deadline);
    const isSheet = async (): Promise<boolean> =>
      (await this.findElements({ type: "Sheet" }, deadline)).length > 0;
    const name =
      button === undefined ? await buttonTo(accept, { buttons, isSheet }) : buttonNamed(button, buttons);
    if (text !== undefined) await this.#input("/alert/text", { value: text }, deadline);
    await this.#input(accept ? "/alert/accept" : "/alert/dismiss", { name }, deadline);
  }

  async activeApp(deadline: Deadline): Promise<string> {
    return (await this.#get("/wda/activeAppInfo", z.object({ bundleId: z.string() }), deadline)).bundleId;
  }

  async appState(bundleId: string, deadline: Deadline): Promise<AppState> {
    const path = "/wda/apps/state";
    const state = await this.#connection.read({ method: "POST", path, body: { bundleId } }, deadline);
    return appStates[checked(z.number(), state, path)] ?? "notRunning";
  }

  async launchApp(bundleId: string, options: LaunchOptions, deadline: Deadline): Promise<void> {
    this.#connection.guardAgainstFreeze(true);
    await this.#input("/wda/apps/launch", { bundleId, ...options }, deadline).catch((error: unknown) => {
      if (!(error instanceof AtlError && meansNotInstalled(error))) throw error;
      throw new AtlError(
        "not_found",
        `No app with the bundle id ${JSON.stringify(bundleId)} is installed.`,
        "See what is there with `listApps`, or add it with `installApp`.",
      );
    });
  }

  async terminateApp(bundleId: string, deadline: Deadline): Promise<boolean> {
    return (await this.#connection.input("/wda/apps/terminate", { bundleId }, deadline)) === true;
  }

  openUrl(url: string, deadline: Deadline): Promise<void> {
    return this.#input("/url", { url }, deadline).catch((error: unknown) => {
      if (!hasCode(error, "device_error") || !/LSApplicationWorkspaceErrorDomain|-10814/.test(error.message))
        throw error;
      const message = `No installed app opens ${new URL(url).protocol} links.`;
      throw new AtlError("not_found", message, "Check the link's scheme, or install the app.");
    });
  }

  pressButton(name: HardwareButton, deadline: Deadline): Promise<void> {
    if (name === "lock" || name === "unlock") return this.#input(`/wda/${name}`, {}, deadline);
    return this.#input("/wda/pressButton", { name }, deadline);
  }

  /** `/orientation` would give only portrait or landscape. */
  async orientation(deadline: Deadline): Promise<Orientation> {
    const { z: degrees } = await this.#get("/rotation", z.object({ z: z.number() }), deadline);
    const names = Object.keys(orientations) as Orientation[];
    return names.find((name) => orientations[name].degrees === degrees) ?? "portrait";
  }

  /** With its waits off, the runner reports a failure unless the app has turned at once. Asking again is harmless. */
  async setOrientation(orientation: Orientation, deadline: Deadline): Promise<void> {
    const endsAt = performance.now() + Math.min(turnWaitMs, deadline.remainingMs / 2);
    for (;;) {
      try {
        return await this.#input("/orientation", { orientation: orientations[orientation].name }, deadline);
      } catch (error) {
        if (!hasCode(error, "device_error") || performance.now() > endsAt) throw error;
        await deadline.pause(turnCheckMs);
      }
    }
  }

  async clipboard(deadline: Deadline): Promise<string> {
    const path = "/wda/getPasteboard";
    const content = await this.#connection.read(
      { method: "POST", path, body: { contentType: "plaintext" } },
      deadline,
    );
    return Buffer.from(checked(anyText, content, path), "base64").toString();
  }

  setClipboard(text: string, deadline: Deadline): Promise<void> {
    const content = Buffer.from(text).toString("base64");
    return this.#input("/wda/setPasteboard", { content, contentType: "plaintext" }, deadline);
  }

  async #get<Value>(path: string, shape: z.ZodType<Value>, deadline: Deadline): Promise<Value> {
    return checked(shape, await this.#connection.read({ method: "GET", path }, deadline), path);
  }

  async #input(path: string, body: Record<string, unknown>, deadline: Deadline): Promise<void> {
    await this.#connection.input(path, body, deadline);
  }
}
