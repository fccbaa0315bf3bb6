import { AtlError } from "../core/errors.ts";
import { element as handleIn, type WdaRequest } from "../ios/wda/transport.ts";

export type Driver = WebdriverIO.Browser;

interface Call {
  driver: Driver;
  body: Record<string, unknown>;
  query: URLSearchParams;
  /** The element in the path. */
  element: string;
}

const elementPath = /^(\/element\/)([^/]+)(?=\/)/;

function mobile(driver: Driver, method: string, args: object = {}): Promise<unknown> {
  return driver.executeScript(`mobile: ${method}`, [args]);
}

/** For the driver's methods that take what the runner's route does. */
function sameAs(method: string): (call: Call) => Promise<unknown> {
  return ({ driver, body }) => mobile(driver, method, body);
}

function locator({ using, value }: Call["body"]): [string, string] {
  return [using === "predicate string" ? "-ios predicate string" : String(using), String(value)];
}

/** The XCUITest driver's command for each route of WebDriverAgent that ATL uses. */
const routes: Record<string, (call: Call) => Promise<unknown>> = {
  "POST /appium/settings": ({ driver, body }) => driver.updateSettings(body.settings as object),
  "GET /source": ({ driver, query }) =>
    mobile(driver, "source", {
      format: "xml",
      excludedAttributes: query.get("excluded_attributes") ?? undefined,
    }),
  "GET /screenshot": ({ driver }) => driver.takeScreenshot(),
  "GET /window/size": ({ driver }) => driver.getWindowRect(),

  "POST /wda/tap": sameAs("tap"),
  "POST /wda/doubleTap": sameAs("doubleTap"),
  "POST /wda/touchAndHold": sameAs("touchAndHold"),
  "POST /actions": ({ driver, body }) => driver.performActions(body.actions as object[]),
  "POST /wda/element/0/keyboardInput": sameAs("keys"),
  // The driver's own route for this is deprecated.
  async "POST /wda/keys"({ driver, body }) {
    const focused = handleIn.parse(await driver.getActiveElement());
    return driver.elementSendKeys(focused, (body.value as string[]).join(""));
  },

  "POST /elements": ({ driver, body }) => driver.findElements(...locator(body)),
  "POST /element/:/elements": ({ driver, element, body }) =>
    driver.findElementsFromElement(element, ...locator(body)),
  "GET /element/active": ({ driver }) => driver.getActiveElement(),
  "GET /element/:/rect": ({ driver, element }) => driver.getElementRect(element),
  "GET /element/:/attribute/label": ({ driver, element }) => driver.getElementAttribute(element, "label"),
  "POST /element/:/click": ({ driver, element }) => driver.elementClick(element),
  "POST /element/:/clear": ({ driver, element }) => driver.elementClear(element),
  "POST /element/:/value": ({ driver, element, body }) => driver.elementSendKeys(element, String(body.value)),

  "GET /alert/text": ({ driver }) => driver.getAlertText(),
  "POST /alert/text": ({ driver, body }) => driver.sendAlertText(String(body.value)),
  "GET /wda/alert/buttons": ({ driver }) => mobile(driver, "alert", { action: "getButtons" }),
  "POST /alert/accept": ({ driver, body }) =>
    mobile(driver, "alert", { action: "accept", buttonLabel: body.name }),
  "POST /alert/dismiss": ({ driver, body }) =>
    mobile(driver, "alert", { action: "dismiss", buttonLabel: body.name }),

  "GET /wda/activeAppInfo": sameAs("activeAppInfo"),
  "POST /wda/apps/state": sameAs("queryAppState"),
  "POST /wda/apps/launch": sameAs("launchApp"),
  "POST /wda/apps/terminate": sameAs("terminateApp"),
  "POST /url": sameAs("deepLink"),

  "POST /wda/pressButton": sameAs("pressButton"),
  "POST /wda/lock": sameAs("lock"),
  "POST /wda/unlock": sameAs("unlock"),
  "GET /wda/locked": sameAs("isLocked"),
  // webdriverio has no command that tells the two landscapes, or the two portraits, apart.
  "GET /rotation": async ({ driver }) => ({ z: (await driver.getOrientation()) === "LANDSCAPE" ? 270 : 0 }),
  "POST /orientation": ({ driver, body }) => driver.setOrientation(String(body.orientation)),
  "POST /wda/getPasteboard": sameAs("getClipboard"),
  "POST /wda/setPasteboard": sameAs("setClipboard"),
};

export function sendThrough(driver: Driver, { method, path, body = {} }: WdaRequest): Promise<unknown> {
  const [route = "", search] = path.split("?");
  const command = routes[`${method} ${route.replace(elementPath, "$1:")}`];
  if (!command)
    throw new AtlError("unsupported", `Appium has no command for ${method} ${route}.`, "Use --wda-url.");
  return command({
    driver,
    body,
    query: new URLSearchParams(search),
    element: elementPath.exec(route)?.[2] ?? "",
  });
}
