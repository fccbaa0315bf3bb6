import { LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { AtlError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";

export type Capabilities = Record<string, unknown>;

const defaults: Capabilities = { platformName: "iOS", "appium:automationName": "XCUITest" };

/** W3C's own. All others need a vendor's prefix. */
const standardNames = new Set([
  "acceptInsecureCerts",
  "browserName",
  "browserVersion",
  "pageLoadStrategy",
  "platformName",
  "proxy",
  "setWindowRect",
  "strictFileInteractability",
  "timeouts",
  "unhandledPromptBehavior",
  "webSocketUrl",
]);

const mapping = z.record(z.string(), z.unknown());
const w3cForm = z.strictObject({
  alwaysMatch: mapping.default({}),
  firstMatch: z.array(mapping).default([]),
});

/** The file may hold a key, so no message quotes it. */
function badFile(path: string, problem: string): AtlError {
  return new AtlError(
    "bad_file",
    `${path} ${problem}.`,
    'Give one JSON object in UTF-8, such as {"appium:deviceName": "iPhone 17"}.',
  );
}

function parsed(text: string, path: string): Capabilities {
  // Unlike JSON.parse, this allows a last comma, and places a mistake without quoting it.
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, schema: "json" });
  const [mistake] = document.errors;
  if (mistake) {
    const { line, col } = lineCounter.linePos(mistake.pos[0]);
    const problem =
      mistake.code === "DUPLICATE_KEY"
        ? "repeats a name"
        : "is not valid JSON (look for a comment, or a missing comma or quote)";
    throw badFile(path, `${problem} at line ${line}, column ${col}`);
  }
  const content = mapping.safeParse(document.toJS()).data;
  if (!content) throw badFile(path, "does not hold an object");
  const given = mapping.safeParse(content.capabilities).data ?? content;
  const w3c = w3cForm.safeParse(given).data;
  if (w3c && w3c.firstMatch.length > 1)
    throw badFile(path, "has several firstMatch entries, and ATL drives one named device");
  return w3c ? { ...w3c.alwaysMatch, ...w3c.firstMatch[0] } : given;
}

export async function readCapabilities(path: string | undefined, files: Files): Promise<Capabilities> {
  if (path === undefined) return defaults;
  const capabilities = { ...defaults };
  for (const [name, value] of Object.entries(parsed(await files.readText(path), path))) {
    capabilities[name.includes(":") || standardNames.has(name) ? name : `appium:${name}`] = value;
  }
  if (!/^ios$/i.test(String(capabilities.platformName)))
    throw badFile(path, "has a platformName other than iOS");
  if (capabilities.browserName)
    throw badFile(path, "has a browserName, and the native port drives apps: leave it out");
  return capabilities;
}
