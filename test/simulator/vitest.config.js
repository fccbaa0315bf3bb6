import { defineConfig } from "vitest/config";

// A hook may have to boot a simulator and build the runner.
const test = { testTimeout: 10 * 60_000, hookTimeout: 40 * 60_000, expect: { poll: { timeout: 15_000 } } };

/** For `npm run test:ios`, on a Mac. */
export default defineConfig({
  test: {
    fileParallelism: false,
    globalSetup: "test/simulator/bundle.ts",
    reporters: ["verbose", ["junit", { outputFile: "atl-report/ios.xml" }]],
    projects: [
      { test: { ...test, name: "scenarios", include: ["test/simulator/*.ios.ts"] } },
      {
        test: {
          ...test,
          name: "browser",
          include: ["test/browser/**/*.test.ts"],
          env: { ATL_TEST_BACKEND: "ios", ATL_TEST_SIMULATOR: "real" },
        },
      },
    ],
  },
});
