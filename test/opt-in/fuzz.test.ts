import { expect, test } from "vitest";
import { fuzzCommands, type FuzzOptions } from "../fuzz/run.ts";
import { instant } from "../stand-ins/wda/index.ts";
import { startOnIos } from "../support/ios.ts";
import { startNative } from "../support/native.ts";
import { only, seeded } from "../support/seeded.ts";

const backends: Record<string, FuzzOptions["start"]> = {
  webkit: (options) => startNative({ ...options, timing: instant }),
  async ios(options) {
    const atl = await startOnIos(options);
    atl.phone.timing = instant;
    return { atl, phone: atl.phone, stop: () => atl.stop() };
  },
};

test.for(Object.entries(backends))(
  "on %s, odd parameters give no crash, no hang and no HTTP 500",
  { timeout: 60 * 60_000 },
  async ([, start]) => {
    const { faults, outcomes } = await fuzzCommands({
      start,
      ...seeded(2, 30),
      timeout: 0.4,
      resetEvery: 30,
      only,
    });
    console.table(outcomes);
    expect(faults).toEqual([]);
  },
);
