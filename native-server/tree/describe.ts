import type { ScreenNode } from "../../core/screen/model.ts";
import { mask } from "../../core/screen/text.ts";
import { enclosing, type Element } from "./element.ts";

/** What an element is, apart from where it is. */
export type Description = Omit<ScreenNode, "ref" | "depth" | "box" | "tap">;

const fields = new Set(["TextField", "SecureTextField", "SearchField", "TextView"]);
const toggles = new Set(["Switch", "Toggle", "CheckBox", "RadioButton"]);
const adjustables = new Set(["Slider", "PickerWheel", "SegmentedControl", "PageIndicator"]);
const pressables = new Set([
  "Button",
  "Cell",
  "Link",
  "Icon",
  "Key",
  "Tab",
  "MenuItem",
  "MenuButton",
  "PopUpButton",
  "ColorWell",
]);
/** Their parts are what is touched, so they count as controls only where they have a name. */
const composites = new Set(["Picker", "DatePicker", "Stepper", "Map"]);
const indicators = new Set(["ActivityIndicator", "ProgressIndicator"]);
const regions = new Set(["Alert", "Sheet", "Popover", "Menu", "Keyboard"]);
const frames = new Set(["Application", "Window", "NavigationBar", "Toolbar", "TabBar", "StatusBar"]);

export const scrollerTypes = new Set(["Table", "CollectionView", "ScrollView", "WebView"]);

/** A control that holds a value of its own, and so outranks the row around it. */
export function holdsValue({ type }: Element): boolean {
  return fields.has(type) || toggles.has(type) || adjustables.has(type);
}

/** iOS lists a scroll indicator as a labelled strip whose value is a percentage. */
export function isScrollBar({ type, value, box, parent }: Element): boolean {
  const thin = Math.min(box.width, box.height) <= 35;
  return type === "Other" && thin && /^\d+\s?%$/.test(value) && scrollerTypes.has(parent?.type ?? "");
}

function isSelected({ type, value, traits }: Element): boolean {
  return traits.includes("Selected") || (type === "Button" && value === "1");
}

/** An empty field reports its placeholder as its value. */
function fieldState({ type, value, placeholder }: Element): Partial<Description> {
  const typed = value === placeholder ? "" : value;
  const secure = type === "SecureTextField" || undefined;
  return {
    editable: true,
    secure,
    value: secure ? mask(typed.length) : typed,
    placeholder: placeholder || undefined,
  };
}

function stateOf(element: Element): Partial<Description> {
  const { type, value, traits, children } = element;
  if (fields.has(type)) return fieldState(element);
  if (toggles.has(type) || (traits.includes("ToggleButton") && /^[01]$/.test(value))) {
    return { value, checked: value === "1" || value === "true" };
  }
  if (type === "SegmentedControl") {
    return { value: children.find(isSelected)?.label };
  }
  if (type === "PickerWheel") return { value: value.replace(/, \d+ of \d+$/, "") };
  // A link's value is the level of the heading around it.
  const spoken = type !== "Link" && !(type === "Button" && value === "1");
  return { value: (spoken && value) || undefined, selected: isSelected(element) || undefined };
}

function roleOf({ type }: Element): string {
  return type.charAt(0).toLowerCase() + type.slice(1);
}

function control(element: Element, role = roleOf(element)): Description {
  const { label, identifier, enabled } = element;
  return {
    kind: "control",
    role,
    name: label,
    identifier: identifier || undefined,
    disabled: !enabled || undefined,
    ...stateOf(element),
  };
}

function words(element: Element): Description | undefined {
  const { type, label, value, identifier, traits, parent } = element;
  const level = /^[1-6]$/.test(value) && value !== label && enclosing(element, "WebView");
  const extra = value === label || level ? "" : value.trim();
  const name =
    (label && extra ? `${label}, ${extra}` : label || extra) || (type === "StaticText" ? identifier : "");
  if (!name) return undefined;
  const sectionTitle = type === "Other" && (parent?.type === "Table" || parent?.parent?.type === "Table");
  const heading = level || sectionTitle || traits.includes("Header") || parent?.type === "NavigationBar";
  return {
    kind: heading ? "heading" : "text",
    role: roleOf(element),
    name,
    value: (level ? "" : value) || undefined,
    identifier: identifier || undefined,
  };
}

/** React Native and Flutter touchables have no control type: they are accessible `Other`s and images. */
function untyped(element: Element): Description | undefined {
  const { type, label, identifier, accessible, traits } = element;
  if (traits.includes("Button")) return control(element, "button");
  if (traits.includes("Link")) return control(element, "link");
  if (traits.includes("StaticText") || traits.includes("Header")) return words(element);
  if (accessible ? label || identifier : type === "Image" && label) return control(element);
  return label ? words(element) : undefined;
}

/** Undefined for what only holds other elements, or only decorates. */
export function describe(element: Element): Description | undefined {
  const { type, label, identifier, value, enabled } = element;
  if (type === "StaticText")
    return element.traits.includes("Button") ? control(element, "button") : words(element);
  if (type === "Button" && !enabled && element.parent?.type === "Cell" && element.box.width < 20)
    return undefined;
  if (pressables.has(type) || holdsValue(element)) return control(element);
  if (composites.has(type)) return label || identifier ? control(element) : undefined;
  if (regions.has(type))
    return { kind: "region", role: roleOf(element), name: type === "Keyboard" ? "" : label };
  if (indicators.has(type)) {
    const progress = type === "ProgressIndicator" ? value : "";
    return {
      kind: "region",
      role: roleOf(element),
      name: `${label} ${progress}`.trim(),
      identifier: identifier || undefined,
    };
  }
  if (frames.has(type) || scrollerTypes.has(type) || isScrollBar(element)) return undefined;
  return untyped(element);
}

/** A container that answers to its identifier and takes no line of the outline. */
export function describeContainer(element: Element): Description | undefined {
  const { identifier, type } = element;
  if (!identifier || frames.has(type)) return undefined;
  return { kind: "text", role: roleOf(element), name: "", identifier, exactOnly: true };
}
