export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export interface Touch {
  /** One for a tap or a swipe, two for a pinch. A tap's `from` and `to` are equal. */
  fingers: { from: Point; to: Point }[];
  /** How long the fingers stayed down before moving or lifting. */
  holdMs: number;
  durationMs: number;
  /** How long they rested before lifting. A list coasts after a finger that did not rest. */
  restMs: number;
  count: number;
}

/** The text behind a field. */
export interface Field {
  text: string;
  /** Stands for a length limit, a mask or autocorrection. */
  format?: (text: string) => string;
  returnKey?: string;
  onReturn?: () => void;
}

/** One element of the accessibility tree, with what it does when touched. */
export interface View {
  /** Without the `XCUIElementType` prefix. */
  type: string;
  rect: Rect;
  id?: string;
  label?: string;
  value?: string;
  placeholder?: string;
  traits?: string;
  enabled?: boolean;
  accessible?: boolean;
  /** By default, whatever is on the screen is visible, even under a bar, keyboard or alert. */
  visible?: boolean;
  children?: View[];
  field?: Field;
  /** Touches that it does not handle stop here. */
  opaque?: boolean;
  onTap?: (touch: Touch) => unknown;
  onDoubleTap?: () => unknown;
  onHold?: () => unknown;
  onPan?: (by: Point, touch: Touch) => unknown;
  onPinch?: (scale: number) => unknown;
  /** For XCTest's `adjust`, on wheels and sliders. */
  adjust?: (value: string) => unknown;
}

export const rect = (x: number, y: number, width: number, height: number): Rect => ({ x, y, width, height });

export const middleOf = ({ x, y, width, height }: Rect): Point => ({ x: x + width / 2, y: y + height / 2 });

export const holds = (area: Rect, { x, y }: Point) =>
  x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;

export const meets = (a: Rect, b: Rect) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const tapAt = (point: Point, more: Partial<Touch> = {}): Touch => ({
  fingers: [{ from: point, to: point }],
  holdMs: 0,
  durationMs: 0,
  restMs: 0,
  count: 1,
  ...more,
});

export function descendants(view: View, into: View[] = []): View[] {
  for (const child of view.children ?? []) {
    into.push(child);
    descendants(child, into);
  }
  return into;
}

export function shifted(view: View, dx: number, dy: number): View {
  if (dx === 0 && dy === 0) return view;
  const { x, y, width, height } = view.rect;
  return {
    ...view,
    rect: rect(x + dx, y + dy, width, height),
    children: view.children?.map((child) => shifted(child, dx, dy)),
  };
}

/** The views under a point, topmost first, down to the first opaque one. Bars are drawn over their siblings. */
export function viewsAt(views: View[], point: Point): View[] {
  const stack: View[] = [];
  function visit(siblings: View[]): boolean {
    const ordered = siblings.toSorted(
      (a, b) => Number(a.type.endsWith("Bar")) - Number(b.type.endsWith("Bar")),
    );
    return ordered.toReversed().some((view) => {
      if (!holds(view.rect, point)) return false;
      if (visit(view.children ?? [])) return true;
      stack.push(view);
      return view.opaque;
    });
  }
  visit(views);
  return stack;
}
