import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";

const web = useBrowser();

test("goto arrives, though the page that it leaves navigates elsewhere meanwhile", async () => {
  const { site } = web;
  const html = { "content-type": "text/html" };
  let strayed = false;
  const elsewhere = site.route("/elsewhere", (_request, response) => {
    strayed = true;
    response.writeHead(200, html).end("<h1>Elsewhere</h1>");
  });
  const url = site.route("/wanted", (_request, response) => {
    if (strayed) response.writeHead(200, html).end("<h1>Wanted</h1>");
  });
  await web.open("<h1>Start</h1>");
  await web.value(`void (onbeforeunload = () => {
    onbeforeunload = null;
    setTimeout(() => location.assign("${elsewhere}"), 50);
  })`);
  expect(await web.ok("goto", { url })).toMatchObject({
    url,
    outline: expect.stringContaining("Wanted"),
  });
});

test("goto returns to a site whose last page spun for ever as it was left", async () => {
  const url = web.site.page("<h1>Next</h1>");
  await web.open("<script>onpagehide = () => { for (;;); }</script>");
  await web.ok("goto", { url: web.site.crossSite(url) });
  expect((await web.ok("goto", { url })).outline).toContain("Next");
});
