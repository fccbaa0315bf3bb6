import { perOwner } from "../per-owner.ts";
import type { Reading } from "./model.ts";
import type { Screen } from "./screen.ts";

/** What callers have been told about a screen. */
export interface ScreenMemory {
  /** The last reading of the visible screen that a caller saw; `changes` are relative to it. */
  shown?: Reading;
  /** The ref of each mark, by label. */
  marks: string[];
}

export const memoryOf = perOwner<Screen, ScreenMemory>(() => ({ marks: [] }));
