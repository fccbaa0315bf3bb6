/** Between a frame's coordinates and those of the top viewport. */
import type { Deadline } from "../../core/deadline.ts";
import { roundBox, type Box, type Point, type ScreenNode } from "../../core/screen/model.ts";
import type { Placement } from "../page/protocol.ts";
import type { PageFrame } from "./page-frame.ts";

const maxFrameDepth = 8;

/** A frame, and where it lies in the top viewport. The top frame has no `view` set for it. */
export interface Placed extends Omit<Placement, "view"> {
  frame: PageFrame;
  view?: Placement["view"];
  depth: number;
}

export const atTop = (frame: PageFrame): Placed => ({ frame, x: 0, y: 0, scale: 1, depth: 0 });

export function outward({ x, y, scale }: Omit<Placement, "view">, point: Point): Point {
  return { x: Math.round(x + point.x * scale), y: Math.round(y + point.y * scale) };
}

export function inward({ x, y, scale }: Placed, point: Point): Point {
  return { x: (point.x - x) / scale, y: (point.y - y) / scale };
}

export function boxOutward({ x, y, scale }: Omit<Placement, "view">, box: Box): Box {
  return { x: x + box.x * scale, y: y + box.y * scale, width: box.width * scale, height: box.height * scale };
}

export function nodeOutward<Node extends ScreenNode>(place: Omit<Placement, "view">, node: Node): Node {
  if (place.x === 0 && place.y === 0 && place.scale === 1) return node;
  return { ...node, box: roundBox(boxOutward(place, node.box)), tap: node.tap && outward(place, node.tap) };
}

export function nested(parent: Placed, slot: Placement, frame: PageFrame): Placed {
  const { x, y } = boxOutward(parent, { ...slot, width: 0, height: 0 });
  const view = parent.view === null ? null : slot.view;
  return { frame, x, y, scale: parent.scale * slot.scale, view, depth: parent.depth + 1 };
}

export const isTooDeep = ({ depth }: Placed): boolean => depth >= maxFrameDepth;

export async function place(frame: PageFrame, deadline: Deadline): Promise<Placed> {
  if (!frame.owner) return atTop(frame);
  const { parent, key } = frame.owner;
  const [outer, slot] = await Promise.all([
    place(parent, deadline),
    parent.call("placeFrame", [key], deadline),
  ]);
  return nested(outer, slot, frame);
}

/** The innermost frame under a point, or else the one with the focus. */
export async function descend(from: Placed, point: Point | undefined, deadline: Deadline): Promise<Placed> {
  const slot = isTooDeep(from)
    ? null
    : await from.frame.call("frameAt", [point && inward(from, point)], deadline);
  const child = slot && (await from.frame.child(slot.key, deadline));
  return child ? descend(nested(from, slot, child), point, deadline) : from;
}

/** A frame and all the drawn frames inside it, in document order. */
export async function withDescendants(from: Placed, deadline: Deadline): Promise<Placed[]> {
  const all = [from];
  for (const slot of isTooDeep(from) ? [] : await from.frame.call("frames", [], deadline)) {
    const child = await from.frame.child(slot.key, deadline);
    if (child) all.push(...(await withDescendants(nested(from, slot, child), deadline)));
  }
  return all;
}
