import { setTimeout as delay } from "node:timers/promises";
import { touchOf } from "./actions.ts";
import type { Elements } from "./elements.ts";
import { WdaError } from "./errors.ts";
import { springboard, type Phone } from "./phone.ts";
import { screenshotOf } from "./screenshot.ts";
import { attributesOf, jsonOf, rectOf, xmlOf } from "./source.ts";
import { descendants, middleOf, tapAt } from "./view.ts";

export interface Call {
  phone: Phone;
  elements: Elements;
  settings: Record<string, any>;
  body: any;
  query: URLSearchParams;
  /** The path's `:` parts. */
  parts: string[];
}

/**
 * Like XCTest, it waits for good on a frozen app unless `accessibilityDeadline` is set, and then it also
 * gives up on one that is merely never idle. To keep tests short, it waits a tenth of that time.
 */
async function snapshot({ phone, settings }: Call) {
  const { accessibilityDeadline: seconds } = settings;
  const frozen = () =>
    phone.frozen.has(phone.active.bundleId) || (seconds > 0 && phone.neverIdle.has(phone.active.bundleId));
  const givesUpAt = performance.now() + (seconds * 100 || Infinity);
  while (frozen() && performance.now() < givesUpAt) await delay(20, undefined, { ref: false });
  if (!frozen()) return phone.tree();
  throw new WdaError(
    "stale element reference",
    `The previously found element "Application '${phone.front}'" is not present in the current view anymore. Original error: The application with process identifier 4242 did not confirm its main run loop is responsive within ${settings.accessibilityDeadline} second(s)`,
  );
}

async function viewOf(call: Call) {
  return call.elements.resolve(call.parts[0]!, await snapshot(call));
}

async function attribute(call: Call, name: string) {
  const attributes: Record<string, unknown> = attributesOf(await viewOf(call), call.phone.screen);
  return attributes[name] ?? null;
}

async function source(call: Call) {
  const { phone, query, settings } = call;
  const root = await snapshot(call);
  if (query.get("format") === "json") return jsonOf(root);
  const excluded = query.get("excluded_attributes")?.split(",") ?? [];
  const { xml, bundleId } = phone.active;
  if (xml !== undefined)
    return excluded.reduce((rest, name) => rest.replace(new RegExp(` ${name}="[^"]*"`, "g"), ""), xml);
  return xmlOf(root, { excluded, maxDepth: settings.snapshotMaxDepth, scope: query.get("scope"), bundleId });
}

async function find(call: Call) {
  const root = await snapshot(call);
  return call.elements.find(
    call.body,
    root,
    call.parts[0] ? call.elements.resolve(call.parts[0], root) : root,
  );
}

function first<Found>([found]: Found[]) {
  if (found) return found;
  throw new WdaError("no such element", "Unable to find an element");
}

function alertOf({ phone }: Call) {
  if (phone.alert) return phone.alert;
  throw new WdaError(
    "no such alert",
    "An attempt was made to operate on a modal dialog when one was not open",
  );
}

function answer(call: Call, accept: boolean) {
  const alert = alertOf(call);
  // An alert's last button accepts it; a sheet's last one dismisses it.
  const button = call.body.name ?? alert.buttons.at(accept === Boolean(alert.sheet) ? 0 : -1);
  if (!alert.buttons.includes(button))
    throw new WdaError("invalid element state", `Failed to find button with label '${button}' for alert`);
  return call.phone.answerAlert(alert, button);
}

function pointOf({ x, y }: any) {
  if (typeof x === "number" && typeof y === "number") return { x, y };
  throw new WdaError("invalid argument", "Both x and y coordinates must be provided");
}

async function focus(call: Call) {
  const view = await viewOf(call);
  if (view.field !== call.phone.focused) await call.phone.touch(tapAt(middleOf(view.rect)));
  return view;
}

async function setValue(call: Call) {
  const text = [call.body.value ?? call.body.text].flat().join("");
  const { adjust } = await viewOf(call);
  if (!adjust) await focus(call);
  await (adjust ? adjust(text) : call.phone.type(text));
}

const degrees: Record<string, number> = {
  PORTRAIT: 0,
  LANDSCAPE: 270,
  UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT: 90,
  UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN: 180,
};

/** The app follows the device a little later, and never upside down. Only the cool-off waits for that. */
async function turn({ phone, body: { orientation }, settings }: Call) {
  const { lateMs } = phone.timing;
  if (degrees[orientation] !== 180 && phone.orientation !== orientation) {
    const turned = delay(lateMs).then(() => phone.rotate(orientation));
    if (lateMs === 0 || settings.animationCoolOffTimeout > 0) await turned;
  }
  if (phone.orientation !== orientation) throw new WdaError("unknown error", "Unable To Rotate Device");
}

function stateOf({ phone, body }: Call) {
  if (!phone.running.has(body.bundleId)) return 1;
  return phone.front === body.bundleId ? 4 : 3;
}

/** The routes that need a session. */
export const sessionRoutes: Record<string, (call: Call) => unknown> = {
  "GET /appium/settings": ({ settings }) => settings,
  "POST /appium/settings": ({ settings, body }) => Object.assign(settings, body.settings),
  "POST /url": ({ phone, body }) => phone.openUrl(body.url),
  "POST /wda/apps/launch": ({ phone, body }) => phone.launch(body.bundleId, body),
  "POST /wda/apps/activate": ({ phone, body }) => phone.launch(body.bundleId),
  "POST /wda/apps/terminate": ({ phone, body }) => phone.terminate(body.bundleId),
  "POST /wda/apps/state": stateOf,
  "GET /window/rect": ({ phone }) => phone.screen,
  "POST /wda/pressButton": ({ phone, body }) => {
    if (body.name.toLowerCase() === "home") return phone.launch(springboard);
    throw new WdaError(
      "unknown error",
      `The button '${body.name}' is not supported. The device under test only supports the following buttons: home`,
    );
  },
  "POST /wda/tap": ({ phone, body }) => phone.touch(tapAt(pointOf(body))),
  "POST /wda/doubleTap": ({ phone, body }) => phone.touch(tapAt(pointOf(body), { count: 2 })),
  "POST /wda/touchAndHold": ({ phone, body }) =>
    phone.touch(tapAt(pointOf(body), { holdMs: body.duration * 1000 })),
  "POST /actions": ({ phone, body }) => phone.touch(touchOf(body)),
  "POST /wda/keys": ({ phone, body }) => phone.type(body.value.join("")),
  "POST /wda/element/:/keyboardInput": async ({ phone, body }) => {
    for (const item of body.keys) {
      const { key, modifierFlags = 0 } = typeof item === "string" ? { key: item } : item;
      phone.hardwareKeys.push({ key, modifierFlags });
      await phone.active.key?.(key, modifierFlags);
    }
  },
  "POST /elements": find,
  "POST /element/:/elements": find,
  "POST /element": async (call) => first(await find(call)),
  "POST /element/:/element": async (call) => first(await find(call)),
  "GET /element/active": async (call) => {
    const root = await snapshot(call);
    return call.elements.handle(
      first(descendants(root).filter(({ field }) => field && field === call.phone.focused)),
      root,
    );
  },
  "GET /element/:/rect": async (call) => rectOf(await viewOf(call)),
  "GET /element/:/attribute/:": (call) => attribute(call, call.parts[1]!),
  "GET /element/:/text": async (call) =>
    (await attribute(call, "value")) ?? (await attribute(call, "label")) ?? "",
  "GET /element/:/displayed": (call) => attribute(call, "visible"),
  "GET /element/:/enabled": (call) => attribute(call, "enabled"),
  "POST /element/:/click": async (call) => call.phone.touch(tapAt(middleOf((await viewOf(call)).rect))),
  "POST /element/:/clear": async (call) => {
    const { field } = await focus(call);
    if (field) field.text = "";
  },
  "POST /element/:/value": setValue,
  "GET /wda/alert/buttons": (call) => alertOf(call).buttons,
  "POST /alert/text": (call) => {
    const { field } = alertOf(call);
    if (!field) throw new WdaError("unsupported operation", "The alert contains no input fields");
    field.text = [call.body.value].flat().join("");
  },
};

/** The routes that work with or without one. */
export const openRoutes: Record<string, (call: Call) => unknown> = {
  "GET /source": source,
  "GET /screenshot": async ({ phone }) => (await screenshotOf(phone)).toString("base64"),
  "GET /window/size": ({ phone: { screen } }) => ({ width: screen.width, height: screen.height }),
  "GET /wda/screen": ({ phone: { screen, scale } }) => ({
    screenSize: { width: screen.width, height: screen.height },
    statusBarSize: { width: screen.width, height: 47 },
    scale,
  }),
  "GET /wda/activeAppInfo": ({ phone }) => ({
    pid: 4242,
    bundleId: phone.active.bundleId,
    name: "",
    processArguments: { args: [], env: {} },
  }),
  "GET /wda/locked": ({ phone }) => phone.locked,
  "POST /wda/lock": ({ phone }) => void (phone.locked = true),
  "POST /wda/unlock": ({ phone }) => void (phone.locked = false),
  "POST /wda/setPasteboard": ({ phone, body }) =>
    void (phone.clipboard = Buffer.from(body.content, "base64").toString()),
  "POST /wda/getPasteboard": ({ phone }) => Buffer.from(phone.clipboard).toString("base64"),
  "GET /orientation": ({ phone }) => (phone.orientation.includes("LANDSCAPE") ? "LANDSCAPE" : "PORTRAIT"),
  "GET /rotation": ({ phone }) => ({ x: 0, y: 0, z: degrees[phone.orientation] }),
  "POST /orientation": turn,
  "GET /alert/text": (call) => [alertOf(call).title, alertOf(call).message].filter(Boolean).join("\n"),
  "POST /alert/accept": (call) => answer(call, true),
  "POST /alert/dismiss": (call) => answer(call, false),
};
