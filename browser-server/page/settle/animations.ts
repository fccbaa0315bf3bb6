import { boxOf, matches, windowHeight } from "../builtins.ts";
import { liveRoots } from "../dom/tree.ts";

const longestMs = 1500;
const cosmetic =
  /color|shadow|outline|background|border|fill|stroke|filter|decoration|^(?:offset|easing|composite|computedOffset)$/i;

export function targetOf({ effect }: Animation): Element | null {
  return effect instanceof KeyframeEffect && !effect.pseudoElement ? effect.target : null;
}

/** Whether its end will change what can be read or tapped. A fading colour or a ripple will not. */
function matters(animation: Animation): boolean {
  const target = targetOf(animation);
  if (!target || animation.playState !== "running") return false;
  const effect = animation.effect as KeyframeEffect;
  const { endTime, localTime } = effect.getComputedTiming();
  if (!(Number(endTime) - Number(localTime) <= longestMs)) return false;
  if (effect.getKeyframes().every((frame) => Object.keys(frame).every((name) => cosmetic.test(name))))
    return false;
  return (
    target.hasChildNodes() ||
    matches(target, "input,textarea,select,iframe,img") ||
    boxOf(target).height > windowHeight() / 2
  );
}

/** The running animations that will soon end, and that move or reveal something. */
export function finiteAnimations(): Animation[] {
  return liveRoots().flatMap((root) => root.getAnimations().filter(matters));
}
