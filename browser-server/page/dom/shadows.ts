/** Shadow roots, closed ones too: a person sees and taps what is in them all the same. */
import { listOf, openRootOf, wrap } from "../builtins.ts";

const closedRoots = new WeakMap<Element, ShadowRoot>();
let hasClosedRoots = false;

export function noticeClosedRoots(): void {
  wrap(Element.prototype, "attachShadow", (call, args) => {
    const root = call(...args) as ShadowRoot;
    if (root.mode === "closed" && !root.host.localName.startsWith("atl-")) {
      closedRoots.set(root.host, root);
      hasClosedRoots = true;
    }
    return root;
  });
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return openRootOf(element) ?? (hasClosedRoots ? closedRoots.get(element) : undefined);
}

export function slotFor(node: Element | Text): HTMLSlotElement | undefined {
  const closed = hasClosedRoots && node.parentElement ? closedRoots.get(node.parentElement) : undefined;
  if (!closed) return node.assignedSlot ?? undefined;
  return listOf(closed.querySelectorAll("slot")).find((slot) => slot.assignedNodes().includes(node));
}
