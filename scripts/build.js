import { chmod, rm } from "node:fs/promises";
import { existsSync } from "node:fs";
import { build } from "esbuild";

const forNode = { platform: "node", format: "esm", target: "node20.19", packages: "external" };

const bundles = [
  { ...forNode, entryPoints: { atl: "cli/main.ts" }, splitting: true },
  { entryPoints: { page: "browser-server/page/main.ts" }, format: "iife", target: "safari16", minify: true },
  { entryPoints: { "webkit-host": "linux/host/main.ts" }, format: "esm", external: ["gi://*", "system"] },
].filter(({ entryPoints }) => existsSync(Object.values(entryPoints)[0]));

await rm("dist", { recursive: true, force: true });
await Promise.all(
  bundles.map((bundle) => build({ bundle: true, outdir: "dist", logLevel: "warning", ...bundle })),
);
await chmod("dist/atl.js", 0o755);
