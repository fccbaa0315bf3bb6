import { afterAll, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { startSite } from "../support/site.ts";

const engine = await startSite();
afterAll(() => engine.stop());
const browser = useBrowser({ args: ["--search-url", `${engine.origin}/html?q={query}`] });
const { ok, send, open, value } = browser;
const content = async (params = {}) => (await ok("content", params)).content;

const article = `<h1>Tea <em>times</em></h1><p>See <a href="#brew">brew_time</a> &amp; *stars*.</p>
  <ol start="3"><li>Boil<ul><li>water</li></ul></li><li>Pour</li></ol>
  <table><tr><th>Tea<th>Min|max<tr><td rowspan="2">Green<td>2<tr><td>3</table>
  <pre>if (hot)\n  <b>wait</b>()</pre>`;

test("content gives Markdown, text or HTML, of the page or one element", async () => {
  await open(article);
  expect(await content()).toBe(
    [
      "# Tea *times*",
      "See [brew_time](#brew) & \\*stars\\*.",
      "3. Boil\n   - water\n4. Pour",
      "| Tea | Min\\|max |\n| --- | --- |\n| Green | 2 |\n| Green | 3 |",
      "```\nif (hot)\n  wait()\n```",
    ].join("\n\n"),
  );
  expect(await content({ format: "text", selector: "table" })).toBe("Tea\tMin|max\nGreen\t2\n3");
  expect(await content({ format: "html", role: "heading" })).toBe("<h1>Tea <em>times</em></h1>");
  expect(await send("content", { selector: "aside", timeout: 1.5 })).toMatchObject({ code: "not_found" });
});

test("content has nothing that a person cannot see, and no password", async () => {
  const hidings = [
    "display:none",
    "visibility:hidden",
    "opacity:0",
    "font-size:0",
    "color:transparent",
    "position:absolute;left:-9999px",
    "height:0;overflow:hidden",
    "position:absolute;clip:rect(0,0,0,0)",
  ];
  await open(`${hidings.map((style) => `<div style="${style}">SECRET</div>`).join("")}
    <div style="visibility:hidden"><p style="visibility:visible">one</p></div>
    <details><summary>two</summary>SECRET</details><!-- SECRET --><script>"SECRET"</script>
    <form><input name="localName" value="three"><input type="password" value="SECRET"><input type="hidden" value="SECRET"></form>
    <p style="margin-top:3000px">four</p>`);
  await value("scrollTo(0, 3000)");
  for (const format of ["markdown", "text", "html"]) {
    expect((await content({ format })).match(/SECRET|one|two|three|four/g)).toEqual([
      "one",
      "two",
      "three",
      "four",
    ]);
  }
});

test("content reads through shadow roots and frames, under a strict CSP", async () => {
  const { site } = browser;
  const inner = site.page("<p>five $&</p>");
  const far = site.crossSite(site.page(`<p>four</p><iframe src="${inner}"></iframe>`));
  const policy = "default-src 'none'; frame-src *; require-trusted-types-for 'script'";
  await open(
    `<div><template shadowrootmode="open"><h2>one</h2><slot></slot></template><p>two</p><p slot="none">SECRET</p></div>
    <iframe src="${site.page("<p>three</p>")}"></iframe><iframe src="${far}"></iframe><iframe hidden src="${site.page("SECRET")}"></iframe><p>six</p>`,
    { headers: { "content-security-policy": policy } },
  );
  await ok("console", { clear: true });
  expect(await content()).toBe("## one\n\ntwo\n\nthree\n\nfour\n\nfive $&\n\nsix");
  expect((await ok("console")).entries).toEqual([]);
});

test("content reads a page that has replaced built-ins", async () => {
  await open(article);
  const before = await content();
  await open(`${article}<script>Array.from = () => []; Map = getComputedStyle = DOMParser = null</script>`);
  expect(await content()).toBe(before);
});

test("a long page comes in parts that join to the whole", async () => {
  await open(`<ol>${"<li>An item of a long list".repeat(3000)}</ol>`);
  let part = await ok("content");
  let joined = part.content;
  expect(part.remaining).toBeGreaterThan(0);
  while (part.cursor) {
    part = await ok("content", { cursor: part.cursor });
    joined += part.content;
  }
  expect(joined).toBe(
    Array.from({ length: 3000 }, (_, index) => `${index + 1}. An item of a long list`).join("\n"),
  );
});

test("readURL reads in the background, and leaves the tabs as they were", async () => {
  const { url: shown } = await open("<p>Stay");
  let loads = 0;
  const url = browser.site.route("/article", (_request, response) => {
    loads += 1;
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(`<title>Tea</title>${article}<script>alert(1); confirm(2); document.write("Scripted")</script>`);
  });
  const first = await ok("readURL", { url, maxChars: 60 });
  expect(first).toMatchObject({ url, title: "Tea", status: 200, content: expect.stringMatching(/^# Tea/) });
  expect((await ok("readURL", { url, cursor: first.cursor })).content).toMatch(/^ {3}- water.*Scripted$/s);
  expect(loads).toBe(1);
  expect((await ok("listTabs")).tabs).toMatchObject([{ url: shown }]);
  expect(await send("readURL", { url: `file://${browser.atl.home}` })).toMatchObject({ code: "forbidden" });
});

test("search gives the results of the configured engine", async () => {
  const target = `${browser.site.origin}/tea?a=1&b=2`;
  engine.route("/html", (request, response) => {
    const query = new URL(request.url!, engine.origin).searchParams.get("q")!;
    const result = (href: string, title: string, kind = "") =>
      `<div class="result ${kind}"><h2><a class="result__a" href="${href}">${title}</a></h2><a class="result__snippet" href="${href}">All about <b>${title}</b></a></div>`;
    response.writeHead(query === "busy" ? 202 : 200, { "content-type": "text/html; charset=utf-8" });
    if (query === "plain")
      response.end(`<ul><li><a href="${target}">Plain</a> with words<li><a href="/two">Two</a></ul>`);
    else if (query === "none" || query === "busy")
      response.end("<header><a href='/'>Home</a></header>No results.");
    else
      response.end(
        result("/ad", "Advert", "result--ad") +
          result(`/l/?uddg=${encodeURIComponent(target)}`, query) +
          result("/more", "More"),
      );
  });
  const query = "thé & $& #1";
  expect((await ok("search", { query, limit: 1 })).results).toEqual([
    { title: query, url: target, snippet: `All about ${query}` },
  ]);
  expect((await ok("search", { query: "plain" })).results).toMatchObject([
    { title: "Plain", snippet: "with words" },
    { title: "Two" },
  ]);
  expect(await ok("search", { query: "none" })).toMatchObject({
    results: [],
    text: expect.stringContaining("No results."),
  });
  expect(await send("search", { query: "busy" })).toMatchObject({ code: "request_failed" });
});
