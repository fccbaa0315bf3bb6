import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import mime from "mime";
import { head, startSite } from "./site.ts";

const packages = fileURLToPath(new URL("../../node_modules/.cache/real-pages/node_modules", import.meta.url));
const pythonDocs =
  readdirSync("/usr/share/doc")
    .filter((name) => /^python3\.\d+$/.test(name))
    .map((name) => `/usr/share/doc/${name}/html`)
    .find(existsSync) ?? "";

/** Quill and Shoelace ship no page, so each gets a small one. */
const ownPages: Record<string, string> = {
  "/quill.html": `${head}<title>Quill</title><link rel="stylesheet" href="/quill/dist/quill.snow.css">
    <h1>New post</h1><div id="editor"></div><script src="/quill/dist/quill.js"></script>
    <script>quill = new Quill("#editor", { theme: "snow", placeholder: "Write here" })</script>`,
  "/shoelace.html": `${head}<title>Shoelace</title><link rel="stylesheet" href="/shoelace/themes/light.css">
    <script type="module" src="/shoelace/shoelace.js"></script>
    <h1>Adopt a pet</h1>
    <form onsubmit="event.preventDefault(); sent = Object.fromEntries(new FormData(this)); thanks.show()">
      <sl-input name="owner" label="Your name" required></sl-input>
      <sl-input name="secret" label="Password" type="password" password-toggle></sl-input>
      <sl-select name="pet" label="Pet">
        <sl-option value="cat">Cat</sl-option><sl-option value="dog">Dog</sl-option><sl-option value="fish">Fish</sl-option>
      </sl-select>
      <sl-textarea name="why" label="Why"></sl-textarea>
      <sl-range name="age" label="Age" min="0" max="20"></sl-range>
      <sl-radio-group name="size" label="Size">
        <sl-radio value="s">Small</sl-radio><sl-radio value="l">Large</sl-radio>
      </sl-radio-group>
      <p><sl-checkbox name="garden" value="yes">I have a garden</sl-checkbox>
      <p><sl-switch name="news" value="yes">Send news</sl-switch>
      <p><sl-button type="submit" variant="primary">Apply</sl-button>
    </form>
    <sl-details summary="Fees">The fee is $40.</sl-details>
    <sl-dialog id="thanks" label="Thank you">We will write soon.</sl-dialog>`,
};

/** Each address prefix and its folder. AdminLTE's `plugins` are other packages, by its own build's list. */
function folders(): [string, string][] {
  const plugins = createRequire(import.meta.url)(join(packages, "admin-lte/build/npm/Plugins.js"));
  return [
    ...plugins.flatMap(({ from, to }: any) =>
      [join(packages, "admin-lte", from), join(packages, "..", from)].map((folder) => [
        join("/admin-lte", to, "/"),
        folder,
      ]),
    ),
    ...["admin-lte", "todomvc", "quill"].map((name) => [`/${name}/`, join(packages, name)]),
    ["/shoelace/", join(packages, "@shoelace-style/shoelace/cdn")],
    ["/python/", pythonDocs],
  ];
}

/** Nothing may load from the internet, and AdminLTE's demo script opens an alert. */
const selfContained = (html: string) =>
  html.replace(/<link[^>]*fonts\.googleapis[^>]*>|<script[^>]*demo\.js"><\/script>/g, "");

async function tenfoldDocs() {
  const html = await readFile(join(pythonDocs, "library/stdtypes.html"), "utf8");
  return html.replace(/<section id="built-in-types">[^]*<\/section>/, (body) => body.repeat(10));
}

/** Serves real pages from their packages, on loopback. */
export async function startRealPages() {
  if (!existsSync(packages) || !existsSync(pythonDocs))
    throw new Error("The real pages are not installed. Run: sh scripts/bootstrap.sh --tests");
  const served = folders();

  async function contentAt(path: string) {
    if (path === "/python/library/stdtypes-tenfold.html") return tenfoldDocs();
    const file = served
      .filter(([prefix]) => path.startsWith(prefix))
      .map(([prefix, folder]) => join(folder, path.slice(prefix.length)))
      .find(existsSync);
    if (!file) return ownPages[path];
    return path.endsWith(".html") ? selfContained(await readFile(file, "utf8")) : readFile(file);
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const path = new URL(request.url!, "http://pages").pathname;
    const content = await contentAt(path).catch(() => undefined);
    if (content === undefined) response.writeHead(404).end();
    else {
      const headers = { "content-type": mime.getType(path) ?? "text/plain", "cache-control": "max-age=3600" };
      response.writeHead(200, headers).end(content);
    }
  }

  const site = await startSite((request, response) => void answer(request, response));
  const { origin } = site;
  return {
    origin,
    urls: {
      docs: `${origin}/python/library/stdtypes.html`,
      form: `${origin}/admin-lte/pages/forms/general.html`,
      advanced: `${origin}/admin-lte/pages/forms/advanced.html`,
      editors: `${origin}/admin-lte/pages/forms/editors.html`,
      table: `${origin}/admin-lte/pages/tables/data.html`,
      todo: `${origin}/todomvc/examples/react/index.html`,
      quill: `${origin}/quill.html`,
      shoelace: `${origin}/shoelace.html`,
    },
    /** The docs page with its body ten times over. */
    tenfoldDocs: `${origin}/python/library/stdtypes-tenfold.html`,
    stop: () => site.stop(),
  };
}

export type RealPages = Awaited<ReturnType<typeof startRealPages>>;
