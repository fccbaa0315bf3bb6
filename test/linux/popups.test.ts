import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";

const web = useBrowser();

const layered = `<style>@keyframes turn { to { rotate: 1turn } }</style>
  <div style="width: 50px; animation: turn 1s infinite; will-change: transform">Busy</div>
  <p style="position: fixed; top: 200px"><a href="?" target="_blank">Link</a>
  <button onclick="window.open(location)">Window</button>
  <button onclick="this.textContent = 'Done'">Work</button>`;

test("a page with layers and animations outlives its popups, however soon each click follows the last", async () => {
  const url = web.site.page(layered);
  await web.ok("goto", { url });
  for (let click = 0; click < 8; click++) await web.ok("click", { name: click % 4 ? "Window" : "Link" });
  const { tabs } = await web.ok("listTabs");
  expect(tabs).toHaveLength(9);
  for (const { tabId } of [tabs[0], tabs[1], tabs[8]])
    expect((await web.ok("click", { tabId, name: "Work" })).changes).toContain("Done");

  await web.ok("goto", { url: web.site.crossSite(url) });
  await web.ok("click", { name: "Window" });
  expect((await web.ok("goBack")).url).toBe(url);
  expect((await web.ok("screenshot")).width).toBe(393);
});
