import type { ServerResponse } from "node:http";
import { describe, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";

const web = useBrowser();

describe("an action waits for what it started", () => {
  const restless = `<style>@keyframes spin { to { rotate: 1turn } }</style><p style="animation: spin 1s infinite; width: 20px">*</p><p id="tick" hidden></p><script>
    setInterval(() => (tick.textContent = Math.random()), 20);
    (function draw() { tick.dataset.frame = Math.random(); requestAnimationFrame(draw) })();
    (async function poll() { await fetch("/poll"); setTimeout(poll, 10) })();
    addEventListener("load", () => setTimeout(() => fetch("/never"), 100));
  </script>`;

  describe.each([
    ["a still page", ""],
    ["a page that polls and animates for ever", restless],
  ])("on %s", (_kind, background) => {
    async function open(html: string) {
      web.site.route("/poll", (_request, response) => setTimeout(() => response.end(), 30));
      web.site.route("/never", () => {});
      web.site.route("/slow", (_request, response) => setTimeout(() => response.end("Answer"), 300));
      await web.ok("goto", { url: web.site.page(html + background), changes: false });
      await web.ok("observe");
    }

    test("timers, requests, storage and animations show in its changes", async () => {
      const handlers = {
        Timer: "setTimeout(() => say('Timer done'), 100)",
        Fetch: "fetch('/slow').then((r) => r.text()).then((text) => setTimeout(say, 20, 'Fetch done'))",
        Request:
          "const r = new XMLHttpRequest(); r.open('GET', '/slow'); r.onload = () => say('Request done'); r.send()",
        Slide:
          "say('Slide done').animate({ translate: ['-500px', '0'] }, { duration: 150, easing: 'step-end' })",
      };
      await open(`${Object.entries(handlers)
        .map(([name, code]) => `<button onclick="${code}">${name}</button>`)
        .join("")}
        <script>say = (text) => document.body.appendChild(Object.assign(document.createElement("p"), { textContent: text }))</script>`);
      for (const name of Object.keys(handlers))
        expect((await web.ok("click", { name })).changes).toBe(`+ ${name} done`);
    });

    test("and a click that starts nothing is read at once", async () => {
      await open(`<button id="b">Idle</button><script>
        drawn = 0;
        (function count() { drawn++; requestAnimationFrame(count) })();
      </script>`);
      expect((await web.ok("click", { name: "Idle" })).changes).toBe("no change");

      // Frames also pass while messages travel, so the page itself makes the calls that surround a click.
      const framesWaited = (action: number) =>
        web.value(`
          const call = (method, ...args) => __atl(JSON.stringify({ method, args, action: ${action} }));
          call("extent");
          const before = drawn;
          b.click();
          const { value } = JSON.parse(await call("settle", 10000, false));
          return value ? drawn - before : "failed"`);
      // A frame may also fall between any two tasks, so the least of several is the measure.
      const counts: number[] = [];
      for (let action = -1; action >= -10; action--) counts.push(await framesWaited(action));
      expect(Math.min(...counts)).toBeLessThanOrEqual(2);
    });
  });

  test("though its responses come together with those of the page's polling", async () => {
    web.site.route("/reply", (_request, response) => setTimeout(() => response.end("Reply"), 10));
    const url = web.site.page(`<p id="out"></p>
      <button onclick="fetch('/reply?own').then((r) => r.text()).then(() => setTimeout(() => (out.textContent = 'Round ' + ++round), 40))">Ask</button>
      <script>round = 0; for (const id of "abcd") (async function poll() { await fetch("/reply?" + id); setTimeout(poll, 5) })()</script>`);
    await web.ok("goto", { url, changes: false });
    for (let round = 1; round <= 12; round++)
      expect((await web.ok("click", { name: "Ask" })).changes).toContain(`Round ${round}`);
  });

  test("and what it did not start shows in the next reply", async () => {
    const asked = new Promise<ServerResponse>((resolve) =>
      web.site.route("/news", (_request, response) => resolve(response)),
    );
    const url = web.site.page(
      `<button>Idle</button><script>fetch("/news").then(() => document.body.append("Late"))</script>`,
    );
    await web.ok("goto", { url, changes: false });
    await web.ok("observe");
    (await asked).end();
    await web.ok("waitFor", { text: "Late" });
    expect((await web.ok("click", { name: "Idle" })).changes).toBe("+ Late");
  });
});
