import { countOf, type Attempt, type FlowFailure, type FlowResult, type SuiteResult } from "../results.ts";
import { markup, type Markup } from "./markup.ts";
import { failureLines } from "./words.ts";

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

function details(failure: FlowFailure): string {
  const outline = failure.outline ? ["", "Outline:", failure.outline] : [];
  const log = failure.console ? ["", "Console:", failure.console] : [];
  return [...failureLines(failure), ...outline, ...log].join("\n");
}

/** Earlier attempts use Maven Surefire's elements, which CI servers read as flakiness. */
function attemptElement({ failure, lost }: Attempt, final: boolean, flowFailed: boolean): Markup | undefined {
  if (!failure) return undefined;
  const attributes = markup`type="${failure.code}" message="${failure.message}"`;
  if (final) return markup`\n      <failure ${attributes}>${details(failure)}</failure>`;
  if (lost) return undefined;
  const tag = flowFailed ? "rerunFailure" : "flakyFailure";
  return markup`\n      <${tag} ${attributes}><stackTrace>${details(failure)}</stackTrace></${tag}>`;
}

function testCase({ flow, status, attempts, ms }: FlowResult): Markup {
  const failed = status === "failed";
  const reruns = attempts.slice(0, -1).filter(({ lost }) => lost).length;
  return markup`
    <testcase name="${flow.name}" classname="${flow.file}" file="${flow.file}" time="${seconds(ms)}">${[
      status === "skipped" && markup`\n      <skipped message="The run was interrupted."/>`,
      attempts
        .map((attempt, index) => attemptElement(attempt, failed && index === attempts.length - 1, failed))
        .reverse(),
      reruns > 0 &&
        markup`\n      <system-out>Reruns from the start after losing a machine: ${reruns}</system-out>`,
    ]}
    </testcase>`;
}

export function junitReport(suite: SuiteResult): string {
  const totals = markup`name="ATL flows" tests="${suite.flows.length}" failures="${countOf(suite, "failed")}" errors="0" skipped="${countOf(suite, "skipped")}" time="${seconds(suite.ms)}"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals} timestamp="${suite.startedAt.toISOString().slice(0, 19)}">${suite.flows.map(testCase)}
  </testsuite>
</testsuites>
`.source;
}
