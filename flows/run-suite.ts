import type { Flow } from "./format/flow.ts";
import type { Attempt, FlowResult, Status, SuiteResult } from "./results.ts";
import { attemptFlow, type RunContext } from "./run-flow.ts";

export interface SuiteContext extends RunContext {
  workers: number;
  retries: number;
}

/** How often a flow starts again because its machine went away. These are not retries. */
const maxReruns = 5;

async function runFlow(flow: Flow, context: SuiteContext): Promise<FlowResult> {
  const attempts: Attempt[] = [];
  const result = (status: Status): FlowResult => ({
    flow,
    status,
    attempts,
    ms: attempts.reduce((sum, { ms }) => sum + ms, 0),
  });
  while (!context.signal.aborted) {
    const attempt = await attemptFlow(flow, context);
    if (attempt.failure && context.signal.aborted) break;
    attempts.push(attempt);
    const reruns = attempts.filter(({ lost }) => lost).length;
    const tries = attempts.length - reruns;
    if (!attempt.failure) return result(tries > 1 ? "flaky" : "passed");
    if (attempt.lost ? reruns > maxReruns : tries > context.retries) return result("failed");
    context.listener.onRetry(flow, attempt);
  }
  return result(attempts.some(({ lost }) => !lost) ? "failed" : "skipped");
}

/** Each worker takes the next flow that nobody has. Every flow gets exactly one result. */
export async function runSuite(flows: Flow[], context: SuiteContext): Promise<SuiteResult> {
  const startedAt = new Date();
  const results: FlowResult[] = [];
  const waiting = flows.entries();
  async function work(): Promise<void> {
    for (const [index, flow] of waiting) {
      const result = await runFlow(flow, context);
      results[index] = result;
      context.listener.onFlow(result);
    }
  }
  await Promise.all(Array.from({ length: context.workers }, work));
  return { startedAt, ms: Date.now() - startedAt.getTime(), flows: results };
}
