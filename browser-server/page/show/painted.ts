/** Knows whether the browser has painted since ATL last touched or read the page. */
import { requestFrame } from "../builtins.ts";

/** The first frame paints, the second begins once that is composited, and by the third the browser has it. */
const framesToScreen = 3;

let framesLeft = 0;

function onFrame(): void {
  if (--framesLeft > 0) requestFrame(onFrame);
}

export function awaitPaint(): void {
  if (framesLeft === 0) requestFrame(onFrame);
  framesLeft = framesToScreen;
}

export const isPainted = (): boolean => framesLeft === 0;
