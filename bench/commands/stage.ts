import assert from "node:assert/strict";
import type { TestAtl } from "../../test/support/atl.ts";
import type { TestSite } from "../../test/support/site.ts";
import type { Trial } from "../measure.ts";
import type { Interface, Reply } from "./interfaces.ts";

/** What a workload is set up on. */
export interface Stage {
  atl: TestAtl;
  site: TestSite;
  /** For the files that commands read and write. */
  folder: string;
}

/** An interface's trial, if it has the command. */
export type TrialFor = (way: Interface) => (Omit<Trial, "run"> & { run(): Promise<unknown> }) | undefined;

/** A command whose input has a size. */
export interface Workload {
  label: string;
  /** The usual size, and what it counts. */
  usual: [count: number, unit: string];
  prepare: (stage: Stage, count: number) => Promise<TrialFor>;
}

export const times = <Item>(count: number, make: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));

export const open = ({ atl, site }: Stage, html: string) => atl.browser.ok("goto", { url: site.page(html) });

export const evaluate = async ({ atl }: Stage, script: string) =>
  (await atl.browser.ok("evaluate", { script, changes: false })).value;

export function shows(reply: Reply, ...wanted: string[]) {
  const text = reply.text();
  for (const words of wanted) assert.ok(text.includes(words), `No "${words}" in ${text.slice(0, 200)}`);
}

/** That the reply has each of `count` numbered things: `pattern` captures the number. */
export function showsAll(text: string, pattern: RegExp, count: number) {
  assert.equal(new Set(Array.from(text.matchAll(pattern), ([, number]) => number)).size, count);
}
