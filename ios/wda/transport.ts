import { z } from "zod";
import type { Deadline } from "../../core/deadline.ts";

/** One of WebDriverAgent's routes, without the `/session/:id` prefix. */
export interface WdaRequest {
  method: "GET" | "POST";
  path: string;
  body?: Record<string, unknown>;
}

const w3cElementKey = "element-6066-11e4-a52e-4f735466cecf";

/** Reads the handle from an element in a reply. */
export const element = z.union([
  z.object({ [w3cElementKey]: z.string() }).transform((found) => found[w3cElementKey]),
  z.object({ ELEMENT: z.string() }).transform((found) => found.ELEMENT),
]);

/** The far end answered with a WebDriver error. */
export class Refusal extends Error {
  constructor(
    /** WebDriver's name for it, such as `no such alert`. */
    readonly error: string,
    message: string,
  ) {
    super(message);
  }
}

/** What carries requests to WebDriverAgent. Methods reject with a `Refusal`, or an `AtlError` if no answer can come. */
export interface Transport {
  /** Awaited before each request, for a runner that may be building or restarting. */
  ready?(deadline: Deadline): Promise<void>;
  /** Starts a session that launches nothing, in place of any earlier one. */
  openSession(): Promise<void>;
  /** Gives the reply's `value`. */
  send(request: WdaRequest): Promise<unknown>;
  /** Drops the connections, and with them every request that is still unanswered. */
  disconnect(): void;
}
