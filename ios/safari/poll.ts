import type { Deadline } from "../../core/deadline.ts";

const intervalMs = 40;

/** Safari's own interface sends no events. Asks until there is an answer, for `ms` at most. */
export async function poll<T>(
  ms: number,
  deadline: Deadline,
  ask: () => Promise<T | undefined | false>,
): Promise<T | undefined> {
  const endsAt = performance.now() + ms;
  for (;;) {
    const last = performance.now() >= endsAt;
    const answer = await ask();
    if (answer !== undefined && answer !== false) return answer;
    if (last) return undefined;
    await deadline.pause(intervalMs);
  }
}
