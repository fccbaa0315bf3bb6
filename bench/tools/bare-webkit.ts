import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { evaluateOn } from "../../browser-server/inspector/evaluate.ts";
import { Inspector } from "../../browser-server/inspector/inspector.ts";
import { Deadline } from "../../core/deadline.ts";
import { defaultSettings } from "../../core/settings.ts";
import { WebKitDevice } from "../../linux/device.ts";
import type { Trial } from "../measure.ts";
import { engineAlone } from "../table.ts";
import { phone, type Driver } from "./browser.ts";

const lifetimeMs = 3_600_000;

/** Replaces a field's text with no tap, wait or read-back. Each word of the selector may enter a shadow root. */
const replaceText = `(selector, text) => {
  selector.split(" ").reduce((outer, step) => (outer.shadowRoot ?? outer).querySelector(step), document).focus();
  return document.execCommand("selectAll") && document.execCommand("insertText", false, text);
}`;

/**
 * ATL's engine without ATL: one inspector command for each piece of work, with no HTTP, no script
 * of ATL's in the page, no network log and no reading of the screen.
 */
export async function startBareWebKit() {
  const device = new WebKitDevice({ ...defaultSettings, home: tmpdir() }, () => {});
  const deadline = new Deadline(lifetimeMs);
  const page = (await device.openProfile("default", deadline)).pages()[0]!;
  let onLoad = () => {};
  const inspector = new Inspector(await page.attach(deadline))
    .on("created", (target) => target.post("Page.enable", {}))
    .on("event", (method) => method === "Page.loadEventFired" && onLoad());
  await inspector.ready(deadline);
  const evaluate = (expression: string) => evaluateOn(inspector.current!, { expression });
  await evaluate("0");

  const driver: Driver = {
    name: engineAlone,
    evaluate,
    tamper: evaluate,
    fill: (...args) => evaluate(`(${replaceText})(...${JSON.stringify(args)})`),
    async open(url) {
      const loaded = new Promise<void>((resolve) => (onLoad = resolve));
      await page.navigate!(new URL(url), deadline);
      await deadline.race(loaded);
      return "";
    },
    async screenshot() {
      const area = { x: 0, y: 0, ...phone, coordinateSystem: "Viewport" } as const;
      const { dataURL } = await inspector.current!.send("Page.snapshotRect", area);
      return Buffer.from(dataURL.slice(dataURL.indexOf(",") + 1), "base64");
    },
    stop: () => device.close(),
  };
  return driver;
}

/** Loads a page and lays it out, which any look at it needs. */
export const loading = (engine: Driver, url: string): Trial => ({
  run: () => engine.open(url).then(() => engine.evaluate("document.body.offsetHeight && location.href")),
  check: (href) => assert.equal(href.split("#")[0], url),
});
