import { AtlError } from "../../core/errors.ts";
import { namedKeys, type KeyStroke, type Modifier } from "../../core/screen/keys.ts";

const softwareKeys = new Map([
  ["Enter", "\n"],
  ["Tab", "\t"],
  ["Backspace", "\b"],
]);

/** Where the name of XCTest's constant differs from the key's. */
const xcuiNames = new Map(
  Object.entries({
    Enter: "Return",
    Backspace: "Delete",
    Delete: "ForwardDelete",
    ArrowUp: "UpArrow",
    ArrowDown: "DownArrow",
    ArrowLeft: "LeftArrow",
    ArrowRight: "RightArrow",
    Alt: "Option",
    Meta: "Command",
  }),
);

/** XCUIKeyModifierFlags. */
const flags: Record<Modifier, number> = { Shift: 1 << 1, Control: 1 << 2, Alt: 1 << 3, Meta: 1 << 4 };

function isNamed(key: string): boolean {
  return namedKeys.some((name) => name === key);
}

/** The text that makes this stroke, if the on-screen keyboard can. */
export function asText({ key, modifiers }: KeyStroke): string | undefined {
  if (modifiers.length > 0) return undefined;
  return isNamed(key) ? softwareKeys.get(key) : key;
}

/** An item of `keyboardInput`'s list, which acts as a hardware keyboard. */
export function asHardwareKey({ key, modifiers }: KeyStroke): { key: string; modifierFlags: number } {
  if (key === "Insert") throw new AtlError("unsupported", "iOS has no Insert key.", "Use another key.");
  return {
    key: isNamed(key) ? `XCUIKeyboardKey${xcuiNames.get(key) ?? key}` : key,
    modifierFlags: modifiers.reduce((all, modifier) => all | flags[modifier], 0),
  };
}
