import { defineConfig } from "vitest/config";

const test = { testTimeout: 60_000, hookTimeout: 90_000 };

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      {
        test: {
          ...test,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{opt-in,outside}/**"],
        },
      },
      {
        test: {
          ...test,
          name: "ios",
          include: ["test/browser/**/*.test.ts"],
          env: { ATL_TEST_BACKEND: "ios" },
        },
      },
      // These are long or need more than `npm test` installs, so they run only when named.
      ...(process.argv.some((word) => word.includes("opt-in"))
        ? [{ test: { ...test, name: "opt-in", include: ["test/opt-in/**/*.test.ts"] } }]
        : []),
    ],
  },
});
