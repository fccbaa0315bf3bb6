import { WdaError } from "../errors.ts";
import { rect, type Field, type View } from "../view.ts";

/** One row of a table, drawn at a height that the table gives it. */
export interface Row {
  height: number;
  draw(y: number, width: number): View;
}

const text = (label: string, x: number, y: number, more: Partial<View> = {}): View => ({
  type: "StaticText",
  label,
  traits: "StaticText",
  rect: rect(x, y + 12, label.length * 8, 20),
  ...more,
});

function cell(draw: (y: number, width: number) => Partial<View>): Row {
  return {
    height: 44,
    draw(y, width) {
      const { children = [], ...own } = draw(y, width);
      const separator = { type: "Other", rect: rect(20, y + 43, width - 20, 1) };
      return { type: "Cell", rect: rect(0, y, width, 44), ...own, children: [...children, separator] };
    },
  };
}

/** Any view, across the table. */
export const plain = (view: Omit<View, "rect">, height = 44): Row => ({
  height,
  draw: (y, width) => ({ ...view, rect: rect(20, y, width - 40, height) }),
});

export const words = (label: string) => plain({ type: "StaticText", label, traits: "StaticText" }, 30);

export const header = (label: string) => plain({ type: "StaticText", label, traits: "Header" }, 38);

export const button = (label: string, onTap: () => unknown, more: Partial<View> = {}) =>
  plain({ type: "Button", label, traits: "Button", onTap, ...more });

export const textField = (placeholder: string, field: Field, more: Partial<View> = {}) =>
  plain({ type: "TextField", placeholder, field, ...more });

export const link = (
  label: string,
  onTap: () => unknown,
  { id, value }: { id?: string; value?: string } = {},
) =>
  cell((y, width) => ({
    label,
    value,
    onTap,
    children: [
      { type: "Image", rect: rect(20, y + 7, 29, 30), visible: false },
      text(label, 64, y, { id }),
      ...(value ? [text(value, width - 40 - value.length * 8, y)] : []),
      { type: "Button", label: "chevron", enabled: false, rect: rect(width - 32, y + 15, 12, 14) },
    ],
  }));

/** Only the switch itself toggles. */
export const toggle = (label: string, on: boolean, set: (on: boolean) => unknown) =>
  cell((y, width) => {
    const value = on ? "1" : "0";
    return {
      label,
      value,
      children: [
        text(label, 20, y),
        { type: "Switch", label, value, rect: rect(width - 71, y + 6, 51, 31), onTap: () => set(!on) },
      ],
    };
  });

/** A row with no label of its own, and a button at its end. */
export const withButton = (label: string, action: string, onTap: () => unknown) =>
  cell((y, width) => ({
    children: [
      text(label, 20, y),
      { type: "Button", label: action, rect: rect(width - 90, y + 6, 70, 32), onTap },
    ],
  }));

/** Like XCTest's, it lands a little off. */
export const slider = (label: string, position: number, set: (position: number) => unknown) =>
  plain({
    type: "Slider",
    label,
    value: `${Math.round(position * 100)}%`,
    adjust(value) {
      if (!(Number(value) >= 0 && Number(value) <= 1))
        throw new WdaError("invalid argument", "Value of slider should be in 0..1 range");
      set(Math.min(1, Number(value) + 0.01));
    },
  });

export const segments = (
  id: string,
  labels: string[],
  chosen: string,
  set: (label: string) => unknown,
): Row => ({
  height: 44,
  draw: (y, width) => ({
    type: "SegmentedControl",
    id,
    rect: rect(20, y + 6, width - 40, 32),
    children: labels.map((label, at) => ({
      type: "Button",
      label,
      ...(label === chosen && { value: "1", traits: "Selected, Button" }),
      rect: rect(20 + (at * (width - 40)) / labels.length, y + 6, (width - 40) / labels.length, 32),
      onTap: () => set(label),
    })),
  }),
});

export interface Wheel {
  options: string[];
  value: string;
}

export const picker = (label: string, wheels: Wheel[]): Row => ({
  height: 120,
  draw: (y, width) => ({
    type: "Picker",
    label,
    rect: rect(0, y, width, 120),
    children: wheels.map((wheel, at) => ({
      type: "PickerWheel",
      value: wheel.value,
      traits: "Adjustable",
      rect: rect((at * width) / wheels.length, y, width / wheels.length, 120),
      adjust(value) {
        // XCTest records a failure for any other value, and the runner only logs those.
        if (wheel.options.includes(value)) wheel.value = value;
      },
    })),
  }),
});
