import { AtlError } from "../../core/errors.ts";
import type { Answer, Responder } from "./interception.ts";
import { headerOf } from "./protocol.ts";
import { roughPattern, type UrlTest } from "./url-pattern.ts";

export interface Mock extends Answer {
  id: string;
  pattern: string;
  matches: UrlTest;
  method?: string;
  /** How many requests it answers before it steps aside. */
  times?: number;
  hits: number;
}

const maxMocks = 200;
const maxChars = 64_000_000;

const sizeOf = ({ response }: Answer): number => (response === "abort" ? 0 : response.content.length);

/** A session's mocks. Of several that match a request, the newest answers. */
export class Mocks {
  #mocks: Mock[] = [];
  #lastId = 0;

  get all(): readonly Mock[] {
    return this.#mocks;
  }

  get responder(): Responder | undefined {
    const urls = this.#mocks.map(({ pattern }) => roughPattern(pattern)).join("|");
    return urls ? { urls, answer: this.#answer } : undefined;
  }

  add(mock: Omit<Mock, "id" | "hits">): string {
    const size = this.#mocks.reduce((sum, other) => sum + sizeOf(other), sizeOf(mock));
    if (this.#mocks.length >= maxMocks || size > maxChars) {
      throw new AtlError(
        "limit_reached",
        `A session holds at most ${maxMocks} mocks, with ${(maxChars * 0.75) / 1e6} MB of bodies.`,
        "Remove some with `unmock`.",
      );
    }
    const id = `m${++this.#lastId}`;
    this.#mocks.push({ ...mock, id, hits: 0 });
    return id;
  }

  /** Gives how many went. */
  remove(chosen: (mock: Mock) => boolean): number {
    const before = this.#mocks.length;
    this.#mocks = this.#mocks.filter((mock) => !chosen(mock));
    return before - this.#mocks.length;
  }

  readonly #answer: Responder["answer"] = (request) => {
    if (!request.url.startsWith("http")) return undefined;
    const mock = this.#mocks.findLast(
      ({ matches, method = request.method, times = Infinity, hits }) =>
        hits < times && method === request.method && matches(request.url),
    );
    if (!mock) return undefined;
    mock.hits += 1;
    const { response, delayMs } = mock;
    const origin = headerOf(request.headers, "origin");
    if (response === "abort" || !origin) return mock;
    const cors = { "access-control-allow-origin": origin, "access-control-allow-credentials": "true" };
    return { delayMs, response: { ...response, headers: { ...cors, ...response.headers } } };
  };
}
