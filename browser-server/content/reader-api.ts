/** What the reader bundle offers. Both the server and the page's side compile against this. */

export type ContentFormat = "markdown" | "text" | "html";

export interface PageRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
}

export type RequestOutcome =
  | {
      url: string;
      status: number;
      headers: Record<string, string>;
      body: string;
      base64?: boolean;
      truncated?: boolean;
    }
  /** A header that the browser would drop without a word. */
  | { reserved: string }
  | { invalid: string }
  | { failed: string };

export interface Timings {
  firstByteMs: number | null;
  firstContentfulPaintMs: number | null;
  domContentLoadedMs: number | null;
  loadMs: number | null;
  elements: number;
  resources: number;
  transferredBytes: number;
  slowest: { url: string; type: string; durationMs: number }[];
}

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
}

export interface Extract {
  text: string;
  /** The keys of the frames that must be read from inside. The text has `mark` where each belongs. */
  frames: string[];
}

export interface ExtractRequest {
  format: ContentFormat;
  /** Letters and digits that the page cannot guess. */
  mark: string;
}

export interface Reader {
  request(request: PageRequest, maxBytes: number, timeoutMs: number): Promise<RequestOutcome>;
  timings(slowestListed: number): Timings;
  searchResults(limit: number): SearchResult[];
}
