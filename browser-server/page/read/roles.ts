import { attribute, bodyOf, styleOf, wrap } from "../builtins.ts";
import { parentOf } from "../dom/tree.ts";
import { codeEditorOf, editingHosts } from "../dom/widgets.ts";

const controlRoles = new Set(
  (
    "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem " +
    "textbox searchbox combobox slider spinbutton"
  ).split(" "),
);

export const controls = [
  "a[href],button,input:not([type=hidden]),select,textarea,summary",
  editingHosts,
  ...[...controlRoles].map((role) => `[role=${role}]`),
].join();

function inputRole({ type, list }: HTMLInputElement): string | undefined {
  if (/^(?:button|submit|reset|image)$/.test(type)) return "button";
  if (/^(?:checkbox|radio|file|color|date|time|month|week|datetime-local)$/.test(type)) return type;
  if (type === "hidden") return undefined;
  if (type === "range") return "slider";
  if (type === "number") return "spinbutton";
  if (list) return "combobox";
  return type === "search" ? "searchbox" : "textbox";
}

export function declaredRole(element: Element): string | undefined {
  return attribute(element, "role")?.trim().split(" ")[0];
}

/** The role of an element whose markup makes it a control. */
export function controlRole(element: Element): string | undefined {
  const declared = declaredRole(element);
  if (declared && controlRoles.has(declared)) return declared;
  switch (element.localName) {
    case "a":
      return (attribute(element, "href") ?? attribute(element, "xlink:href")) === null ? undefined : "link";
    case "button":
    case "summary":
      return "button";
    case "input":
      return inputRole(element as HTMLInputElement);
    case "textarea":
      return "textbox";
    case "select":
      return (element as HTMLSelectElement).multiple ? "listbox" : "combobox";
    case "body":
      return (element as HTMLElement).isContentEditable ? "textbox" : undefined;
    case "canvas":
    case "video":
    case "audio":
      return element.localName;
    default: {
      const editable = attribute(element, "contenteditable");
      return (editable !== null && editable !== "false") || codeEditorOf(element) ? "textbox" : undefined;
    }
  }
}

export function isHeading(element: Element): boolean {
  return /^h[1-6]$/.test(element.localName) || declaredRole(element) === "heading";
}

export function regionRole(element: Element): string | undefined {
  const role = declaredRole(element) ?? (element.localName === "dialog" ? "dialog" : "");
  return /^(?:dialog|alertdialog|alert|listbox)$/.test(role) ? role : undefined;
}

const listening = new WeakSet<object>();

/** Nothing but the call itself tells that an element was given a listener. */
export function noticeListeners(): void {
  wrap(EventTarget.prototype, "addEventListener", (call, args, target) => {
    const [type] = args;
    const isPress = type === "click" || type === "mousedown" || type === "pointerdown" || type === "touchend";
    if (isPress && target) listening.add(target);
    return call(...args);
  });
}

const pointingCursors = /^(?:pointer|grab|move)$/;

/**
 * How an element with no role shows that it takes taps. A cursor is meant for people; a listener
 * may only be there to serve the element's descendants.
 */
export function tapSign(element: Element, cursor: string): "cursor" | "listener" | undefined {
  if (element === bodyOf(document) || element === document.documentElement) return undefined;
  if (pointingCursors.test(cursor)) {
    const parent = parentOf(element);
    if (!parent || styleOf(parent).cursor !== cursor) return "cursor";
  }
  if (attribute(element, "draggable") === "true" || attribute(element, "onclick") !== null) return "cursor";
  const handled = listening.has(element) || (element as HTMLElement).onclick;
  return handled || attribute(element, "tabindex") === "0" ? "listener" : undefined;
}
