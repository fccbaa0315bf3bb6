import type { Deadline } from "../../core/deadline.ts";
import { hasCode } from "../../core/errors.ts";
import type { Tab } from "../tabs/tab.ts";

const maxAttempts = 10;

/** Reads again if the page navigates or redraws the element in the middle. */
export async function steadily<T>(tab: Tab, deadline: Deadline, read: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (!hasCode(error, "stale_ref") || attempt === maxAttempts) throw error;
      await tab.settled(deadline);
    }
  }
}
