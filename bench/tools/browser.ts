/** A tool that drives a browser, in its quickest form for each piece of work. */
export interface Browser {
  name: string;
  /** The process that all of its others descend from. */
  pid(): number;
  /** Opens a page and gives what the tool shows of it. */
  open(url: string): Promise<string>;
  look(): Promise<string>;
  lookAtAll(): Promise<string>;
  /** Clicks, and gives what the tool shows of the result. */
  click(selector: string): Promise<string>;
  fill(selector: string, value: string): Promise<unknown>;
  evaluate(expression: string): Promise<any>;
  /** Runs a script without looking at the page afterwards. */
  tamper(expression: string): Promise<unknown>;
  /** PNG bytes. */
  screenshot(): Promise<Buffer>;
  stop(): Promise<void>;
}

/** What needs no view of the page. */
export type Driver = Omit<Browser, "pid" | "look" | "lookAtAll" | "click">;

export const phone = { width: 393, height: 852 };

/** Chromium's own calls home would only add noise. */
export const chromiumFlags = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** What an agent sent and was shown, for counting tokens. */
export type Transcript = { sent: string; shown: string }[];
