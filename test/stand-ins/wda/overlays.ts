import type { Alert } from "./app.ts";
import { rect, type Rect, type View } from "./view.ts";

export const keyboardHeight = 291;
const suggestionsHeight = 45;

export function alertView(alert: Alert, screen: Rect, answer: (button: string) => unknown): View {
  const texts = [alert.title, alert.message].filter((text) => text !== undefined && text !== "");
  const height = (texts.length + alert.buttons.length + (alert.field ? 1 : 0)) * 44;
  const [x, width] = alert.sheet ? [8, screen.width - 16] : [(screen.width - 270) / 2, 270];
  const top = alert.sheet ? screen.height - 34 - height : screen.height / 3 - height / 2;
  const rows: Omit<View, "rect">[] = [
    ...texts.map((label) => ({ type: "StaticText", label })),
    ...(alert.field ? [{ type: "TextField", field: alert.field }] : []),
    ...alert.buttons.map((label) => ({
      type: "Button",
      label,
      traits: "Button",
      onTap: () => answer(label),
    })),
  ];
  const frame = rect(x, top, width, height);
  const content = {
    type: "ScrollView",
    rect: frame,
    children: rows.map((row, at) => ({ ...row, rect: rect(x, top + at * 44, width, 44) })),
  };
  const type = alert.within ? "Other" : alert.sheet ? "Sheet" : "Alert";
  const box = { type, label: alert.title, rect: frame, children: [content] };
  return { type: "Other", rect: alert.within ?? screen, opaque: true, children: [box] };
}

/** The keyboard's own window. `shown` runs from 0 to 1 as it slides up. */
export function keyboardWindow(
  screen: Rect,
  shown: number,
  returnKey: string,
  type: (text: string) => unknown,
): View {
  const height = Math.min(keyboardHeight, screen.height * 0.45);
  const top = screen.height - height * shown;
  const rowHeight = height / 5;
  const keyWidth = screen.width / 10;
  const keyAt = (row: number, column: number, label: string, text: string, kind = "Key"): View => ({
    type: kind,
    label,
    traits: "KeyboardKey",
    rect: rect(column * keyWidth, top + row * rowHeight, keyWidth, rowHeight),
    onTap: () => type(text),
  });
  const letters = ["qwertyuiop", "asdfghjkl", "zxcvbnm"].flatMap((row, at) =>
    row.split("").map((letter, column) => keyAt(at, column, letter, letter)),
  );
  const keys = [
    ...letters,
    keyAt(2, 9, "delete", "\b"),
    keyAt(3, 4, "space", " "),
    keyAt(3, 9, returnKey, "\n", "Button"),
  ];
  const frame = rect(0, top, screen.width, height);
  const bar = rect(0, top - suggestionsHeight, screen.width, suggestionsHeight);
  const suggestions = ["I", "The"].map((label, at) => ({
    type: "Other",
    label,
    accessible: true,
    rect: { ...bar, x: at * 130, width: 130 },
  }));
  return {
    type: "Window",
    rect: screen,
    children: [
      { type: "Other", id: "SystemInputAssistantView", rect: bar, opaque: true, children: suggestions },
      {
        type: "Keyboard",
        rect: frame,
        opaque: true,
        children: [{ type: "Other", rect: frame, children: keys }],
      },
    ],
  };
}

export function statusBarWindow(screen: Rect): View {
  const items = [
    { type: "StaticText", label: "9:41", rect: rect(40, 17, 40, 20) },
    {
      type: "Other",
      label: "3 of 3 Wi-Fi bars",
      value: "SSID",
      accessible: true,
      rect: rect(screen.width - 80, 20, 18, 13),
    },
  ];
  return {
    type: "Window",
    rect: screen,
    children: [{ type: "StatusBar", rect: rect(0, 0, screen.width, 47), children: items }],
  };
}
