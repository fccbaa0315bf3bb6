import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cutsInspectorOnSignal, megabytesOf, processTree, signalBelow } from "../linux/processes.ts";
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
      if (visit % 200 !== 0) continue;
      const sizes = processTree(atl.child.pid!).map(({ pid }) => Math.round(megabytesOf(pid)));
      samples.push({ own: sizes[0]!, all: sizes.reduce((sum, size) => sum + size) });
    }
    console.table(samples);
    const peak = (part: typeof samples) => Math.max(...part.map(({ all }) => all));
    expect(Math.max(...samples.map(({ own }) => own))).toBeLessThan(200);
    expect(peak(samples.slice(5))).toBeLessThan(peak(samples.slice(0, 5)) * 1.2);
  });
});

describe("200 seeded faults", () => {
  const browser = useBrowser({ env: cutsInspectorOnSignal });

  test("give no hang and no false success", { timeout }, async ({ onTestFailed }) => {
    const { site, atl, ok, send } = browser;
    onTestFailed(() => console.error(atl.output().slice(-2000)));
    const pid = atl.child.pid!;
    const heard = new Set<string>();
    const url = site.route("/form", (request, response) => {
      heard.add(request.url!);
      response.writeHead(200, { "content-type": "text/html" });
      response.end(`<title>${request.url}</title><button onclick="this.textContent = 'Clicked'">Go</button>`);
    });
    const expectArrived = (result: any, path: string) =>
      expect([result.title, heard.has(path)]).toEqual([path, true]);
    const commands: Record<string, (path: string) => [string, object, (result: any) => void]> = {
      goto: (path) => ["goto", { url: site.origin + path }, (result) => expectArrived(result, path)],
      swap: (path) => [
        "goto",
        { url: site.crossSite(site.origin + path) },
        (result) => expectArrived(result, path),
      ],
      openTab: (path) => ["openTab", { url: site.origin + path }, (result) => expectArrived(result, path)],
      click: () => ["click", { name: "Go" }, ({ changes }) => expect(changes).toContain("Clicked")],
      evaluate: (path) => [
        "evaluate",
        { script: `fetch("${path}").then((r) => r.status, () => 200)` },
        ({ value }) => expect(value).toBe(200),
      ],
    };
    const fault = fc.record({
      victim: fc.constantFrom("WebKitWebProcess", "WebKitWebProcess", "gjs", "Xvfb", "socket"),
      command: fc.constantFrom(...Object.keys(commands)),
      afterMs: fc.nat(60),
    });
    const outcomes: Record<string, number> = {};
    for (const [round, { victim, command, afterMs }] of fc
      .sample(fault, { seed: 9, numRuns: 200, unbiased: true })
      .entries()) {
      const about = `round ${round}: ${victim} lost ${afterMs} ms into ${command}`;
      const [method, params, check] = commands[command]!(`/form?${round}`);
      await ok("goto", { url });
      const replied = send(method, params);
      await new Promise((resolve) => setTimeout(resolve, afterMs));
      if (victim === "socket") atl.child.kill("SIGUSR2");
      else signalBelow(pid, victim);
      const reply = await replied;
      const outcome = reply.code ?? "success";
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      const losses = ["page_crashed", "device_lost", "navigation_failed"];
      if (reply.success) check(reply.result);
      else expect(losses, `${about}: ${reply.error}`).toContain(reply.code);
      // A loss that came after the reply is told to the next caller.
      if (reply.success) {
        const mayBeInNewProcess = victim === "WebKitWebProcess" && ["swap", "openTab"].includes(command);
        const told = await send("evaluate", {
          script: "new Promise(() => {})",
          timeout: mayBeInNewProcess ? 1 : 30,
        });
        expect([...losses, mayBeInNewProcess && "timeout"], `${about}, then: ${told.error}`).toContain(
          told.code,
        );
      }
      expect((await send("goto", { url })).error, about).toBeUndefined();
      for (const { tabId, active } of (await ok("listTabs")).tabs)
        if (!active) await ok("closeTab", { tabId });
    }
    console.table(outcomes);
    expect(atl.output()).not.toContain("Unhandled");
  });
});

describe("a session's tabs", () => {
  const { ok, send, open } = useBrowser();

  test("stop at the limit, for popups and for openTab", { timeout }, async () => {
    await open('<button onclick="window.open(location)">More</button>');
    for (let tabs = 1; tabs < 50; tabs++) await ok("click", { name: "More" });
    expect((await ok("click", { name: "More" })).changes).toContain("Blocked a popup");
    expect(await send("openTab")).toMatchObject({ code: "limit_reached" });
    expect((await ok("listTabs")).tabs).toHaveLength(50);
  });
});
