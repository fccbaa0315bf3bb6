import { defineConfig } from "vitest/config";

const test = {
  testTimeout: 60_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
};

/** These are long, or need more than `npm test` installs. */
const onlyWhenNamed = [
  { name: "opt-in", include: ["test/opt-in/**/*.test.ts"] },
  { name: "outside", include: ["test/outside/**/*.test.ts"] },
  {
    name: "through-appium",
    include: ["test/native/{screen,controls,faults}.test.ts"],
    env: { ATL_TEST_BACKEND: "appium" },
  },
];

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
      ...onlyWhenNamed
        .filter(({ name }) => process.argv.slice(2).some((word) => word.includes(name)))
        .map((project) => ({ test: { ...test, ...project } })),
    ],
  },
});
