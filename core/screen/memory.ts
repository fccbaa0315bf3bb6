import type { Reading } from "./model.ts";
import type { Screen } from "./screen.ts";

/** What callers have been told about a screen. */
export interface ScreenMemory {
  /** The last reading of the visible screen that a caller saw; `changes` are relative to it. */
  shown?: Reading;
  /** The ref of each mark, by label. */
  marks: string[];
}

const memories = new WeakMap<Screen, ScreenMemory>();

export function memoryOf(screen: Screen): ScreenMemory {
  const memory = memories.get(screen) ?? { marks: [] };
  memories.set(screen, memory);
  return memory;
}
