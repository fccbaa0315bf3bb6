import { expect, test } from "vitest";
import { fuzzCommands } from "../fuzz/run.ts";
import { instant } from "../stand-ins/wda/index.ts";
import { startNative } from "../support/native.ts";

test("odd parameters give every command of both ports a result or a coded error", async () => {
  const { faults, outcomes } = await fuzzCommands({
    start: (options) => startNative({ ...options, timing: instant }),
    seed: 1,
    numRuns: 2,
    timeout: 0.15,
    resetEvery: 60,
  });
  expect(faults).toEqual([]);
  expect(outcomes.success).toBeGreaterThan(20);
}, 120_000);
