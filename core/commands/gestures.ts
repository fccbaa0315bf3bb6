import { z } from "zod";
import { defineAction, nothing, type ActionContext } from "../command.ts";
import { AtlError } from "../errors.ts";
import { actionable, inView } from "../screen/locate.ts";
import { centreOf, contains, refPattern, type Point, type Size } from "../screen/model.ts";
import type { Direction, Gesture, TapOptions } from "../screen/screen.ts";
import { optionalTarget, targetParams } from "../screen/target.ts";

const pointParams = z.object({
  x: z.number().describe("From the left."),
  y: z.number().describe("From the top."),
});

const lineParams = z.object({
  fromX: z.number().optional().describe("Where the finger lands."),
  fromY: z.number().optional().describe("Where the finger lands."),
  toX: z.number().optional().describe("Where it lifts."),
  toY: z.number().optional().describe("Where it lifts."),
});

const duration = (seconds: number): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).max(60).default(seconds).describe("Seconds.");

function pointOf(x: number | undefined, y: number | undefined): Point | undefined {
  return x === undefined || y === undefined ? undefined : { x, y };
}

async function requireOnScreen({ screen, deadline }: ActionContext, points: Point[]): Promise<void> {
  const { x = 0, y = 0, width, height } = await screen.viewport(deadline);
  const outside = points.find((point) => !contains({ x, y, width, height }, point));
  if (!outside) return;
  throw new AtlError(
    "not_actionable",
    `The point ${outside.x}, ${outside.y} is outside the ${width}x${height} screen${x || y ? `, which starts at ${x}, ${y}` : ""}.`,
    "Scroll first, or act on the element by its ref. Divide a screenshot's pixels by its `scale`.",
  );
}

async function tapAt(context: ActionContext, point: Point, options: TapOptions = {}): Promise<Point> {
  await requireOnScreen(context, [point]);
  await context.act(() =>
    context.screen.tap(point, { ...context.inputOptions, ...options }, context.deadline),
  );
  return point;
}

async function perform(context: ActionContext, gesture: Gesture): Promise<Record<string, never>> {
  await requireOnScreen(context, gesture.type === "pinch" ? [gesture.centre] : [gesture.from, gesture.to]);
  await context.act(() => context.screen.gesture(gesture, context.inputOptions, context.deadline));
  return {};
}

export const tap = defineAction({
  summary: "Tap a point.",
  params: pointParams,
  result: pointParams,
  positional: ["x", "y"],
  example: { x: 200, y: 300 },
  run: tapAt,
});

export const doubleTap = defineAction({
  summary: "Tap a point twice.",
  params: pointParams,
  result: pointParams,
  positional: ["x", "y"],
  run: (context, point) => tapAt(context, point, { count: 2 }),
});

export const longPress = defineAction({
  summary: "Touch a point and hold.",
  params: pointParams.extend({ duration: duration(0.5) }),
  result: pointParams,
  positional: ["x", "y", "duration"],
  run: (context, { x, y, duration: seconds }) => tapAt(context, { x, y }, { holdMs: seconds * 1000 }),
});

/** Keeps swipes clear of the edges, where the system has gestures of its own. */
const edgeMargin = 0.1;

function lineThroughCentre(size: Size, direction: Direction, distance: number): { from: Point; to: Point } {
  const centre = centreOf({ x: 0, y: 0, ...size });
  const axis = direction === "left" || direction === "right" ? "x" : "y";
  const half = Math.round(
    Math.min(distance / 2, size[axis === "x" ? "width" : "height"] * (0.5 - edgeMargin)),
  );
  const step = direction === "right" || direction === "down" ? half : -half;
  return { from: { ...centre, [axis]: centre[axis] - step }, to: { ...centre, [axis]: centre[axis] + step } };
}

export const swipe = defineAction({
  summary: "Swipe in a direction, or between two points. In an app, `right` alone goes back.",
  params: z.object({
    direction: z.enum(["up", "down", "left", "right"]).optional().describe("The way that the finger moves."),
    distance: z.number().positive().optional().describe("How far; 300 by default."),
    ...lineParams.shape,
    duration: duration(0.3),
  }),
  result: nothing,
  positional: ["direction", "distance"],
  example: { direction: "up" },
  async run(context, { direction, distance, duration: seconds, ...line }) {
    let [from, to] = [pointOf(line.fromX, line.fromY), pointOf(line.toX, line.toY)];
    if (direction && Object.keys(line).length === 0) {
      ({ from, to } = lineThroughCentre(
        await context.screen.viewport(context.deadline),
        direction,
        distance ?? 300,
      ));
      if (context.port.name === "native" && direction === "right" && distance === undefined) from.x = 0;
    } else if (direction || !from || !to) {
      throw new AtlError(
        "bad_request",
        "swipe needs a direction, or else two points.",
        "Give `direction`, or all of fromX, fromY, toX and toY.",
      );
    }
    return perform(context, { type: "swipe", from, to, durationMs: seconds * 1000 });
  },
});

export const pinch = defineAction({
  summary: "Pinch with two fingers.",
  params: z.object({
    scale: z.number().positive().max(100).describe("Above 1 spreads them, to zoom in."),
    duration: duration(0.3),
    ...pointParams.partial().shape,
  }),
  result: nothing,
  positional: ["scale"],
  example: { scale: 2 },
  support: { webkit: "The page gets touch events; a pinch that it does not handle is unsupported." },
  async run(context, { scale, duration: seconds, x, y }) {
    const middle = centreOf({ x: 0, y: 0, ...(await context.screen.viewport(context.deadline)) });
    return perform(context, {
      type: "pinch",
      centre: { x: x ?? middle.x, y: y ?? middle.y },
      scale,
      durationMs: seconds * 1000,
    });
  },
});

/** A string is a ref if it looks like one, and else a name. */
const dragEnd = z
  .union([z.string().min(1), z.strictObject(pointParams.shape), z.strictObject(targetParams.shape)])
  .optional();

export const drag = defineAction({
  summary: "Drag from one element or point to another.",
  params: z.object({
    from: dragEnd.describe("A ref, a name, a target object or {x, y}."),
    to: dragEnd.describe("The same, for where to drop."),
    ...lineParams.shape,
    duration: duration(0.3),
  }),
  result: nothing,
  positional: ["from", "to"],
  example: { from: "Milk", to: "Done" },
  async run(context, params) {
    const [start, end] = [
      params.from ?? pointOf(params.fromX, params.fromY),
      params.to ?? pointOf(params.toX, params.toY),
    ].map((given) => {
      if (typeof given === "object" && "x" in given) return given;
      return optionalTarget(
        typeof given === "string" ? { [refPattern.test(given) ? "ref" : "name"]: given } : (given ?? {}),
      );
    });
    if (!start || !end)
      throw new AtlError("bad_request", "drag needs both of its ends.", "Give `from` and `to`.");
    const source = "x" in start ? undefined : await actionable(context, start);
    const to = "x" in end ? end : (await inView(context, end)).tap;
    // Bringing the second end into view may have moved the first.
    const from = source ? (await context.screen.byRef(source.ref, context.deadline)).tap : (start as Point);
    if (!from)
      throw new AtlError(
        "not_actionable",
        "The two ends do not fit on the screen together.",
        "Drag in steps, scrolling in between.",
      );
    return perform(context, { type: "drag", from, to, durationMs: params.duration * 1000 });
  },
});
