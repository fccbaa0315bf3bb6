/** Settings for a property test. `ATL_FUZZ_RUNS` makes it longer, and `ATL_FUZZ_SEED` makes it differ. */
export function seeded(seed: number, runs: number) {
  const { ATL_FUZZ_SEED = seed, ATL_FUZZ_RUNS = runs } = process.env;
  return { seed: Number(ATL_FUZZ_SEED), numRuns: Number(ATL_FUZZ_RUNS) };
}

/** The commands or faults that `ATL_FUZZ_ONLY` narrows a long test to. */
export const only = process.env.ATL_FUZZ_ONLY?.split(",");
