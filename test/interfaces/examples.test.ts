import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { transform } from "esbuild";
import { quote, split } from "shlex";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { referenceText } from "../../catalog/reference.ts";
import { errorCodes } from "../../core/errors.ts";
import { Files } from "../../core/files.ts";
import { loadFlows } from "../../flows/format/load.ts";
import { scratchFolder } from "../support/atl.ts";
import { checkHelper, checkNames, checkProgram, checkRequest, checkShell } from "./definitions.ts";
import { anchorsIn, examplesIn, linksIn, spansIn, type Example } from "./markdown.ts";
import { root, useTerminal } from "./user.ts";

// The CLI's parser reads its catalog from beside its bundle.
vi.mock("../../core/built-file.ts", () => ({ builtFile: (name: string) => join(root, "dist", name) }));

const docs = readdirSync(join(root, "docs")).map((name) => `docs/${name}`);
const pages = [...readdirSync(root), ...docs].filter((name) => name.endsWith(".md"));

async function save(path: string, text: string) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

async function checkFlows(examples: Example[]) {
  const folder = await scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const flows = examples.filter(({ code }) => /^steps:/m.test(code) && !/\buses:/.test(code));
  const paths = flows.map(({ file }, index) => join(folder, file ?? `${index}.yaml`));
  await Promise.all(flows.map(({ code }, index) => save(paths[index]!, code)));
  const variables = flows.flatMap(({ code }) => [...code.matchAll(/\$\{([A-Z][A-Z_\d]*)\}/g)]);
  const env = Object.fromEntries(variables.map(([, name]) => [name, "1"]));
  const files = new Files(folder, { confined: false });
  const included = (path: string) => flows.some(({ code }) => code.includes(path.slice(folder.length + 1)));
  const entries = paths.filter((path) => !included(path));
  await loadFlows(entries, { files, env, vars: new Map(), localFiles: false });
}

/** Points an example at the test's own servers, and refuses one that names any other. */
function localised(code: string, user: ReturnType<typeof useTerminal>) {
  const [site, browser, native] = [user.site.origin, user.atl.browser.url, user.atl.native.url];
  const mapped = code
    .replace(/(?:https?:\/\/)?(?:localhost|127\.0\.0\.1):922([23])\b/g, (_, n) =>
      n === "2" ? browser : native,
    )
    .replace(/https?:\/\/shop\.test|(?<![\w@.])shop\.test(?=\/)/g, site)
    .replace(/(?<![\w@.])shop\.test/g, new URL(site).hostname);
  const origins = mapped.match(/https?:\/\/[\w.:-]+|(?:localhost|127\.0\.0\.1):\d+/g) ?? [];
  expect(origins.filter((origin) => ![site, browser, native].includes(origin))).toEqual([]);
  return mapped;
}

/** One script for the page, so that a variable or a `source` lasts into the next example. */
async function scriptOf(examples: Example[], user: ReturnType<typeof useTerminal>) {
  const lines = [];
  for (const { language, runs, file, code } of examples) {
    if (file) await save(join(user.folder, file), localised(code, user));
    if (!runs) continue;
    if (language === "sh") lines.push(localised(code, user));
    else {
      const program = await transform(localised(code, user), { loader: "ts" });
      lines.push(`node --input-type=module -e ${quote(program.code)}`);
    }
  }
  return lines.join("\n");
}

describe.for(pages)("%s", (page) => {
  const markdown = readFileSync(join(root, page), "utf8");
  const examples = examplesIn(markdown);
  const written = (language: string) => examples.filter((example) => example.language === language);

  test("shows only commands, flags and parameters that exist", async () => {
    const fits = (check: () => unknown, code: string) =>
      expect.soft(Promise.resolve().then(check), code).resolves.toBeUndefined();
    for (const { code } of written("sh")) await fits(() => checkShell(code), code);
    for (const { code } of [...written("ts"), ...written("js")]) await fits(() => checkProgram(code), code);
    for (const { code } of written("json"))
      if (/^\{\s*(?:"id":.*?,\s*)?"method"/.test(code))
        await fits(() => checkRequest(JSON.parse(code)), code);
    for (const span of spansIn(markdown)) {
      if (span.startsWith("atl ")) await fits(() => checkNames(split(span).slice(1)), span);
      if (/^atl_[a-z]/.test(span) && !(span in errorCodes))
        await fits(() => checkHelper(span.split(" ")[0]!), span);
    }
    await checkFlows(written("yaml"));
  });

  test("links only to files and headings that exist", () => {
    const dead = linksIn(markdown).filter((link) => {
      const [file, anchor] = link.split("#");
      const path = file ? join(root, dirname(page), file) : join(root, page);
      return !existsSync(path) || (anchor && !anchorsIn(readFileSync(path, "utf8")).includes(anchor));
    });
    expect(dead).toEqual([]);
  });

  if (!examples.some(({ runs }) => runs)) return;
  const user = useTerminal();

  test("has examples that run", async () => {
    await mkdir(join(user.folder, "node_modules"));
    await symlink(root, join(user.folder, "node_modules/agent-touch-layer"));
    await symlink(join(root, "scripts"), join(user.folder, "scripts"));
    const script = await scriptOf(examples, user);
    // ATL allows loopback only; this keeps curl there too, for a host that is written with no scheme.
    const proxy = user.site.origin;
    const env = { http_proxy: proxy, https_proxy: proxy, no_proxy: "127.0.0.1" };
    const { stdout, stderr, exitCode } = await user.run("bash", ["-exo", "pipefail", "-c", script], { env });
    expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
    // curl exits with 0 whatever the envelope says.
    expect(stdout).not.toContain('"success":false');
  });
});

test("docs/reference.md is what `npm run docs` writes", () => {
  expect(readFileSync(join(root, "docs/reference.md"), "utf8")).toBe(referenceText());
});

test.for([
  "atl clik e1",
  "atl goto https://shop.test/ | atl fill Email --vaule x",
  "X=1 atl serve --prot 1 &",
  "title=$(atl scroll sideways)",
  "atl batch <<'END'\ngoto\nEND",
  `curl localhost:9222/command \\\n -d '{"method":"goto","params":{"uri":"x"}}'`,
  "atl_clik 3",
])("the mistake in %j would be caught", async (code) => {
  await expect(checkShell(code)).rejects.toThrow();
});
