import { describe, expect, test } from "vitest";
import { megabytesOf, processTree } from "../linux/processes.ts";
import { memoryCap } from "../support/atl.ts";
import { useBrowser } from "../support/browser.ts";

const timeout = 20 * 60_000;

describe("over 2,000 navigations", () => {
  const browser = useBrowser();

  test("memory levels off, with ATL's own under 200 MB", { timeout }, async () => {
    const { site, atl, ok } = browser;
    const frame = site.page("<button>Framed</button>");
    const url =
      site.page(`${"<p><a href='#'>A link</a> and some words".repeat(100)}<iframe src="${frame}"></iframe>
      <script>console.log(location.href); fetch("${frame}")</script>`);
    const samples: { own: number; all: number }[] = [];
    for (let visit = 1; visit <= 2000; visit++) {
      const next = `${visit % 40 < 20 ? url : site.crossSite(url)}?${visit}`;
      expect((await ok("goto", { url: next })).url).toBe(next);
      if (visit % 100 !== 0) continue;
      const sizes = processTree(atl.child.pid!).map(({ pid }) => Math.round(megabytesOf(pid)));
      samples.push({ own: sizes[0]!, all: sizes.reduce((sum, size) => sum + size) });
    }
    console.table(samples);
    // WebKit collects its garbage in waves, so the troughs show what is really kept.
    const trough = (part: typeof samples) => Math.min(...part.map(({ all }) => all));
    expect(Math.max(...samples.map(({ own }) => own))).toBeLessThan(200);
    expect(trough(samples.slice(-7))).toBeLessThan(trough(samples.slice(0, 7)) * 1.25);
  });
});

describe("a session's tabs", () => {
  const { ok, send, open } = useBrowser({ env: memoryCap });

  test("stop at the limit, for popups and for openTab", { timeout }, async () => {
    await open('<button onclick="window.open(location)">More</button>');
    for (let tabs = 1; tabs < 50; tabs++) await ok("click", { name: "More" });
    expect((await ok("click", { name: "More" })).changes).toContain("Blocked a popup");
    expect(await send("openTab")).toMatchObject({ code: "limit_reached" });
    expect((await ok("listTabs")).tabs).toHaveLength(50);
  });
});
