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
    ],
  },
});
