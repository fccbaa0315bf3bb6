import { AtlError } from "../errors.ts";
import { nearestHint } from "../nearest.ts";

export type Modifier = "Shift" | "Control" | "Alt" | "Meta";

export const namedKeys = [
  ...(["Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Home", "End"] as const),
  ...(["PageUp", "PageDown", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"] as const),
  ...(["F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12"] as const),
  ...(["Shift", "Control", "Alt", "Meta"] as const),
];

export type NamedKey = (typeof namedKeys)[number];

export interface KeyStroke {
  /** A `NamedKey`, or one character. */
  key: string;
  modifiers: Modifier[];
}

const keysBySpelling = new Map<string, string>([
  ...namedKeys.map((key): [string, string] => [key.toLowerCase(), key]),
  ...Object.entries({ return: "Enter", esc: "Escape", del: "Delete", space: " " }),
  ...Object.entries({ up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight" }),
  ...Object.entries({ ctrl: "Control", option: "Alt", cmd: "Meta", command: "Meta" }),
  ...Object.entries({ "\n": "Enter", "\t": "Tab" }),
]);

function isModifier(key: string): key is Modifier {
  return key === "Shift" || key === "Control" || key === "Alt" || key === "Meta";
}

function keyNamed(spelling: string): string {
  const key =
    keysBySpelling.get(spelling.toLowerCase()) ?? (/^\P{Cc}$/u.test(spelling) ? spelling : undefined);
  if (key !== undefined) return key;
  throw new AtlError(
    "bad_request",
    `There is no key named ${JSON.stringify(spelling)}.`,
    `${nearestHint(spelling, namedKeys)} To enter text, use \`type\`.`,
  );
}

/** Reads `Enter`, `a`, `Meta+a` or `Control++`. */
export function parseKeyStroke(combination: string): KeyStroke {
  const keys = combination.split(/(?<=[^+])\+/).map(keyNamed);
  const key = keys.pop() ?? "";
  if (keys.every(isModifier)) return { key, modifiers: keys };
  throw new AtlError(
    "bad_request",
    `In ${JSON.stringify(combination)}, only the last key may be other than a modifier.`,
    "The modifiers are Shift, Control, Alt and Meta.",
  );
}
