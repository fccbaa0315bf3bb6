import { styleText } from "node:util";
import { tidy } from "../../core/screen/text.ts";
import type { Flow } from "../format/flow.ts";
import type { Attempt, FlowResult, Listener, Status, StepResult, SuiteResult } from "../results.ts";
import { duration, failureLines, tally } from "./words.ts";

const colours = { failed: "red", flaky: "yellow", passed: "green", skipped: "gray" } as const;

/** Prints a line for each flow, and for each step if asked. A terminal also shows the latest step in place. */
export class Progress implements Listener {
  #done = 0;

  constructor(
    private readonly out: NodeJS.WriteStream,
    private readonly total: number,
    private readonly verbose: boolean,
  ) {}

  onStep(flow: Flow, { step, outcome, ms }: StepResult): void {
    const line = `  ${flow.name}: ${step.label} (${outcome}, ${duration(ms)})`;
    if (this.verbose) this.#print([line]);
    else if (this.out.isTTY) this.out.write(`\r\x1b[K${line.slice(0, this.out.columns - 1)}`);
  }

  onRetry(flow: Flow, attempt: Attempt): void {
    const why = attempt.lost ? "lost its machine, and starts again" : "failed, and is tried again";
    this.#print([`${flow.name} ${why}:`, ...this.#notes(attempt)]);
  }

  onFlow({ flow, status, attempts, ms }: FlowResult): void {
    const count = `[${++this.#done}/${this.total}]`;
    const last = attempts.at(-1);
    const facts = [
      tidy(flow.file),
      duration(ms),
      ...(attempts.length > 1 ? [`${attempts.length} attempts`] : []),
    ];
    const title = `${count} ${this.#paint(status)} ${flow.name} (${facts.join(", ")})`;
    this.#print([title, ...(last ? this.#notes(last) : [])]);
  }

  finish(suite: SuiteResult, reports: string[]): void {
    this.#print(["", `${tally(suite)} in ${duration(suite.ms)}`, `Reports: ${reports.join(", ")}`]);
  }

  /** A page's words must not reach a terminal or a CI log as commands, so each line is tidied and led by a bar. */
  #notes({ failure, warning }: Attempt): string[] {
    const lines = [
      ...(failure ? failureLines(failure) : []),
      ...(warning ? [`Clean-up failed: ${warning}`] : []),
    ];
    return lines.flatMap((line) => line.split("\n")).map((line) => `  | ${tidy(line)}`);
  }

  #paint(status: Status): string {
    return this.out.isTTY && this.out.hasColors() ? styleText(colours[status], status) : status;
  }

  #print(lines: string[]): void {
    this.out.write(`${this.out.isTTY ? "\r\x1b[K" : ""}${lines.join("\n")}\n`);
  }
}
