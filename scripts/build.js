import { statSync } from "node:fs";
import { chmod, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { relative } from "node:path";
import { build } from "esbuild";

const forNode = { platform: "node", target: "node20.19" };
const asModules = { ...forNode, format: "esm", packages: "external", outExtension: { ".js": ".mjs" } };
const forPages = { format: "iife", target: "safari16", minify: true };

/** Every start needs these, and as hundreds of files they take four times as long to load. */
const startUpPackages =
  /^(?:fastify|zod|commander|htmlparser2|fastest-levenshtein|@modelcontextprotocol\/sdk)(?:\/|$)/;
/** Fastify asks for these only for features that ATL leaves off. */
const unusedByFastify = /^(?:pino|light-my-request|@fastify\/(?:ajv|fast-json-stringify)-compiler)$/;

const withStartUpPackages = {
  packages: "bundle",
  // From its TypeScript, the tokenizer's states become constants, and it reads a screen a third sooner.
  alias: { htmlparser2: "./node_modules/htmlparser2/src/index.ts" },
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  plugins: [
    {
      name: "start-up packages",
      setup({ onResolve }) {
        onResolve({ filter: /^[@\w]/ }, ({ path, importer, kind }) => {
          if (kind === "entry-point") return undefined;
          const external = relative(".", importer).includes("node_modules")
            ? unusedByFastify.test(path)
            : !startUpPackages.test(path);
          return external ? { path, external } : undefined;
        });
      },
    },
  ],
};

const bundles = [
  // Every CLI call pays for loading this one, and a single CommonJS file loads 15 ms sooner than modules do.
  {
    ...forNode,
    entryPoints: { atl: "cli/main.ts" },
    format: "cjs",
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename);' },
  },
  { ...asModules, ...withStartUpPackages, entryPoints: { tools: "cli/run-tool.ts" }, splitting: true },
  {
    ...asModules,
    entryPoints: { client: "client/index.ts", grid: "grid/connect.ts" },
    splitting: true,
    keepNames: true,
  },
  { ...asModules, entryPoints: { generate: "catalog/generate.ts" } },
  {
    ...forPages,
    entryPoints: { page: "browser-server/page/main.ts" },
    inject: ["browser-server/page/globals.ts"],
  },
  { ...forPages, entryPoints: { reader: "browser-server/content/page/main.ts" }, globalName: "atlReader" },
  {
    ...forPages,
    entryPoints: { extract: "browser-server/content/page/extract.ts" },
    globalName: "atlExtract",
    // Turndown would try out the window's DOMParser, which a page with Trusted Types reports as a violation.
    define: { window: "undefined" },
  },
  {
    ...forPages,
    entryPoints: { viewer: "viewer/page/main.ts", "viewer-page": "viewer/page/index.html" },
    loader: { ".html": "copy" },
  },
  { entryPoints: { "webkit-host": "linux/host/main.ts" }, format: "esm", external: ["gi://*", "system"] },
];

/** Lists the files that the last build read, each with its time of change. */
const stampPath = "dist/.sources.json";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

async function isCurrent() {
  const sources = await readFile(stampPath, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  return sources?.every(([path, time]) => changedAt(path) === time);
}

async function buildAll() {
  await rm("dist", { recursive: true, force: true });
  const results = await Promise.all(
    bundles.map((bundle) =>
      build({ bundle: true, outdir: "dist", logLevel: "warning", metafile: true, ...bundle }),
    ),
  );
  await chmod("dist/atl.js", 0o755);
  await mkdir("dist/types");
  await writeFile("dist/package.json", JSON.stringify({ type: "commonjs" }));
  await writeFile("dist/types/package.json", JSON.stringify({ type: "module" }));
  await (await import("../dist/generate.mjs")).writeCatalogs("dist");
  const inputs = results
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .filter((path) => !path.includes("node_modules"));
  const sources = [...new Set(["scripts/build.js", "package-lock.json", ...inputs])];
  await writeFile(stampPath, JSON.stringify(sources.map((path) => [path, changedAt(path)])));
}

// Leaving a current build alone makes `npm start` quick, and safe beside a server that runs from it.
if (!(await isCurrent())) await buildAll();

if (process.argv.includes("--docs")) {
  await writeFile("docs/reference.md", (await import("../dist/generate.mjs")).referenceText());
}
