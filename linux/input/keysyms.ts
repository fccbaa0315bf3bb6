import type { KeyStroke, Modifier, NamedKey } from "../../core/screen/keys.ts";

type FunctionKey = Extract<NamedKey, `F${number}`>;

const named: Record<Exclude<NamedKey, FunctionKey>, number> = {
  Backspace: 0xff08,
  Tab: 0xff09,
  Enter: 0xff0d,
  Escape: 0xff1b,
  Insert: 0xff63,
  Delete: 0xffff,
  Home: 0xff50,
  End: 0xff57,
  PageUp: 0xff55,
  PageDown: 0xff56,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  Shift: 0xffe1,
  Control: 0xffe3,
  Alt: 0xffe9,
  Meta: 0xffeb,
};

export const shiftKeysym = named.Shift;
const keysymBeforeF1 = 0xffbd;
const unicodeKeysyms = 0x1000000;

function keysymOf(key: string): number {
  if (Object.hasOwn(named, key)) return named[key as keyof typeof named];
  if (/^F\d+$/.test(key)) return keysymBeforeF1 + Number(key.slice(1));
  const codePoint = key.codePointAt(0) ?? 0;
  return codePoint > 0xff ? unicodeKeysyms + codePoint : codePoint;
}

/** Apple's editing shortcuts, as GTK spells them. */
const editingShortcuts = new Map<string, [...Modifier[], string]>([
  ...["a", "c", "v", "x", "z"].map((key): [string, [Modifier, string]] => [`Meta+${key}`, ["Control", key]]),
  ["Meta+arrowleft", ["Home"]],
  ["Meta+arrowright", ["End"]],
  ["Meta+arrowup", ["Control", "Home"]],
  ["Meta+arrowdown", ["Control", "End"]],
  ["Alt+arrowleft", ["Control", "ArrowLeft"]],
  ["Alt+arrowright", ["Control", "ArrowRight"]],
  ["Alt+backspace", ["Control", "Backspace"]],
]);

/** The X keysyms to hold down, in order. */
export function keysymsOf({ key, modifiers }: KeyStroke): number[] {
  const others = modifiers.filter((modifier) => modifier !== "Shift");
  const keys = editingShortcuts.get([...others, key.toLowerCase()].join("+")) ?? [...others, key];
  return [...new Set(modifiers.includes("Shift") ? ["Shift", ...keys] : keys)].map(keysymOf);
}
