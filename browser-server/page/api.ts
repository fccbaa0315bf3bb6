import { pixelRatio, visualViewport } from "./builtins.ts";
import { choose } from "./act/choose.ts";
import { enter, focus } from "./act/entry.ts";
import { paste, upload } from "./act/files.ts";
import { press } from "./act/keyboard.ts";
import { viewAtRest } from "./act/keyboard-motion.ts";
import { drag, hover, tap } from "./act/pointer.ts";
import { reach, reachInFrame } from "./act/reach.ts";
import { expectInput, expectNothing, receipt } from "./act/receipt.ts";
import { layRuler, removeRuler } from "./act/ruler.ts";
import { scroll } from "./act/scroll.ts";
import { pinch, swipe } from "./act/touch.ts";
import { viewBox } from "./dom/geometry.ts";
import { applyTo, evaluate } from "./evaluate.ts";
import type { PageApi } from "./protocol.ts";
import { pageBox } from "./read/area.ts";
import { frameAt, frames, frameToken, introduce, slotOf } from "./read/frames.ts";
import { nextChange, quietFor, read } from "./read/freshness.ts";
import { describeKey, focused, select } from "./read/lookup.ts";
import { elementOf } from "./refs/registry.ts";
import { settle, staysQuiet } from "./settle/action.ts";
import { html } from "./show/html.ts";
import { drawMarks, showMarks } from "./show/marks.ts";
import { textRuns } from "./show/text-runs.ts";

export const api: PageApi = {
  read,
  describe: describeKey,
  select,
  focused,
  nextChange,
  quietFor,
  textRuns,
  html,
  drawMarks,
  showMarks,
  frames,
  frameAt,
  introduce,
  frameToken,
  reach,
  reachInFrame,
  expectInput,
  expectNothing,
  receipt,
  tap,
  drag,
  swipe,
  pinch,
  press,
  scroll,
  layRuler,
  removeRuler,
  viewAtRest,
  focus,
  enter,
  paste,
  upload,
  choose,
  evaluate,
  apply: applyTo,
  settle,
  staysQuiet,
  extent: () => ({
    view: viewBox(),
    page: pageBox(),
    pixelRatio: pixelRatio() * (visualViewport?.scale ?? 1),
  }),
  placeFrame: (key) => slotOf(elementOf(key)),
  hover: (point) => void hover(point),
};
