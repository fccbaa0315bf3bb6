import { Deadline } from "../../../core/deadline.ts";
import { ignoring } from "../../../core/errors.ts";

/** Calls WebKit. Gives `undefined` if the page or the browser has gone, as when a test ends. */
export function withDeadline<T>(work: (deadline: Deadline) => Promise<T>): Promise<T | undefined> {
  const deadline = new Deadline(60_000);
  return work(deadline)
    .catch(ignoring("device_lost", "not_found", "no_device", "device_error", "timeout"))
    .finally(() => deadline.release());
}
