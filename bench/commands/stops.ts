import assert from "node:assert/strict";
import sharp from "sharp";
import type { TestPhone } from "../../test/stand-ins/wda/index.ts";
import type { Params, Reply } from "./interfaces.ts";
import { evaluate, shows, type Stage, type TrialFor } from "./stage.ts";

/** A command, and words that its reply must show or a check of its effect. */
type Stop = [
  method: string,
  params: Params | (() => Promise<Params>),
  outcome: string | ((reply: Reply) => unknown),
];

export function stepOf([method, given, outcome]: Stop): [label: string, trialFor: TrialFor] {
  let params: Params;
  return [
    method,
    (way) => ({
      before: async () => (params = typeof given === "function" ? await given() : given),
      run: () => way.call(method, params),
      check: async (reply) =>
        typeof outcome === "string"
          ? shows(reply, outcome)
          : assert.ok(await outcome(reply), "It had no effect."),
    }),
  ];
}

const desk = `<title>Desk</title><h1>Desk</h1><output id="last">Nothing yet</output>
  <div id="pad" style="position:fixed; left:0; top:400px; width:300px; height:200px; touch-action:none; user-select:none"></div>
  <button id="go" onclick="say('Click ' + ++clicks)" ondblclick="say('Twice')" onmouseenter="hovered = true">Go</button>
  <button onclick="say(confirm('Sure?') ? 'Accepted' : 'Dismissed')">Ask</button>
  <input id="town" aria-label="Town"><label><input id="gift" type="checkbox">Gift</label>
  <a href="/next">Next</a><p style="margin-top:3000px" id="end">The end</p>
  <script>
    var clicks = 0, fingers = 0, hovered = false, say = (words) => void (last.value = words), down;
    pad.onpointerdown = (event) => (down = event);
    pad.onpointerup = ({ x, timeStamp }) =>
      say(Math.abs(x - down.x) > 20 ? "Moved" : timeStamp - down.timeStamp > 80 ? "Held" : "Tapped");
    pad.ondblclick = () => say("Tapped twice");
    pad.addEventListener("touchmove", (event) => (event.preventDefault(), (fingers = event.touches.length)));
  </script>`;

const isPicture = async (reply: Reply) => (await sharp(await reply.file()).metadata()).width >= 390;

/** The browser's commands whose input has no size to speak of. */
export function browserStops(stage: Stage): Stop[] {
  const { browser } = stage.atl;
  const url = stage.site.page(desk, { path: "/desk" });
  stage.site.page("<title>Next</title><h1>Arrived</h1>", { path: "/next" });
  const holds = (script: string) => async () => (await evaluate(stage, script)) === true;
  const said = (words: string) => holds(`last.value === "${words}"`);
  const refOf = async (selector: string) => ({ ref: (await browser.ok("inspect", { selector })).ref });
  const after =
    (method: string, sent: object, params: Stop[1] = {}) =>
    async () => {
      await browser.ok(method, sent);
      return typeof params === "function" ? params() : params;
    };
  const current = async (method: string, list: string, flag: string) =>
    (await browser.ok(method))[list].find((item: any) => item[flag]);
  const firstTab = async () => ({ tabId: (await browser.ok("listTabs")).tabs[0].tabId });
  const refusal = async () => (await browser.send("evaluate", { script: "1", agent: "other" })).code;
  const [pad, brief] = [{ x: 100, y: 500 }, { duration: 0.1 }];
  const across = { fromX: 50, fromY: 500, toX: 250, toY: 500, ...brief };
  return [
    ["goto", { url }, "# Desk"],
    ["reload", {}, "# Desk"],
    ["waitForReady", { stabilityMs: 0 }, "true"],
    ["getURL", {}, url],
    ["getTitle", {}, "Desk"],
    ["context", {}, "Nothing yet"],
    ["performance", {}, "loadMs"],
    ["inspect", { name: "Town" }, "textbox"],
    ["querySelector", { selector: "a" }, "/next"],
    ["waitFor", { text: "Desk" }, "true"],
    ["waitForSelector", { selector: "#go" }, "true"],
    ["waitForAny", { selectors: ["#none", "#go"] }, "#go"],
    ["expect", { name: "Go", state: "enabled" }, "true"],
    ["hover", { name: "Go" }, holds("hovered")],
    ["tapRef", () => refOf("#go"), "Click 1"],
    ["markElements", {}, "Town"],
    ["getMarkInfo", { label: 0 }, "Go"],
    ["clickMark", { label: 0 }, "Click 2"],
    ["unmarkElements", {}, async () => !(await browser.send("getMarkInfo", { label: 0 })).success],
    ["doubleClick", { name: "Go" }, "Twice"],
    ["focusRef", () => refOf("#town"), holds("document.activeElement === town")],
    ["fillRef", async () => ({ ...(await refOf("#town")), text: "Os" }), holds('town.value === "Os"')],
    ["type", { text: "lo!" }, holds('town.value === "Oslo!"')],
    ["press", { key: "Backspace" }, holds('town.value === "Oslo"')],
    ["check", { name: "Gift" }, holds("gift.checked")],
    ["tap", pad, said("Tapped")],
    ["longPress", { ...pad, duration: 0.2 }, said("Held")],
    ["doubleTap", pad, said("Tapped twice")],
    ["drag", across, said("Moved")],
    ["pinch", { ...pad, scale: 1.5, ...brief }, holds("fingers === 2")],
    ["dialog", after("click", { name: "Ask" }, { action: "accept" }), said("Accepted")],
    ["swipe", { fromX: 350, fromY: 700, toX: 350, toY: 400, ...brief }, holds("scrollY > 100")],
    ["scrollIntoView", { selector: "#end" }, "The end"],
    ["scroll", { direction: "top" }, holds("scrollY === 0")],
    [
      "mock",
      { pattern: "**/api/cart", body: "Mocked" },
      holds('(await (await fetch("/api/cart")).text()) === "Mocked"'),
    ],
    ["listMocks", {}, "/api/cart"],
    ["unmock", {}, holds('(await fetch("/api/cart")).status === 404')],
    ["waitForNavigation", after("click", { name: "Next" }), "/next"],
    ["goBack", {}, "# Desk"],
    ["goForward", {}, "# Arrived"],
    ["search", { query: "mugs" }, "Blue mugs"],
    ["lock", { agent: "owner" }, async () => (await refusal()) === "locked"],
    ["unlock", { agent: "owner" }, async () => !(await refusal())],
    ["emergencyStop", {}, async () => (await refusal()) === "stopped"],
    ["resume", {}, async () => !(await refusal())],
    ["tasks", {}, "tasks"],
    ["listTabs", after("openTab", { url }), "/desk"],
    ["focusTab", firstTab, async () => (await current("listTabs", "tabs", "active")).title === "Next"],
    ["closeTab", {}, async () => (await browser.ok("listTabs")).tabs.length === 1],
    ["listSessions", after("createSession", { name: "guest", ephemeral: true }), "guest"],
    [
      "switchSession",
      { name: "guest" },
      async () => (await current("listSessions", "sessions", "current")).name === "guest",
    ],
    ["closeSession", { name: "guest" }, async () => (await browser.ok("listSessions")).sessions.length === 1],
  ];
}

/** The app commands that need only the runner. Those of `simctl` take as long as it does. */
export function nativeStops({ atl }: Stage, phone: TestPhone): Stop[] {
  const { bundleId } = phone.signUp;
  return [
    ["openApp", { bundleId }, "New account"],
    ["appState", {}, bundleId],
    ["snapshot", {}, "Invite code"],
    ["screenshot", {}, isPicture],
    [
      "hideKeyboard",
      () => atl.native.ok("click", { name: "Email" }).then(() => ({})),
      () => !phone.keyboardShown,
    ],
    [
      "clipboard",
      async () => ((phone.clipboard = ""), { text: "Copied" }),
      () => phone.clipboard === "Copied",
    ],
    ["orientation", {}, "portrait"],
    ["pressButton", { button: "home" }, () => phone.front !== bundleId],
    ["openURL", { url: "signup://confirmed" }, () => phone.front === bundleId],
    ["closeApp", {}, () => !phone.running.has(bundleId)],
  ];
}
