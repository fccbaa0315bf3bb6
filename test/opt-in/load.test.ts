import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { megabytesOf } from "../linux/processes.ts";
import { Tally } from "../stand-ins/wda/apps/tally.ts";
import { instant } from "../stand-ins/wda/index.ts";
import type { TestAtl } from "../support/atl.ts";
import { useNative } from "../support/native.ts";
import { seeded } from "../support/seeded.ts";
import { startSite } from "../support/site.ts";

const clientCount = 50;
const sessions = ["default", "second", "third"];
/** Commands for each client. */
const { seed, numRuns } = seeded(3, 400);

interface Tab {
  tabId: string;
  session: string;
  title: string;
}

/** Shares a tab and the phone with others, but alone uses its own field, button and key there. */
class Client {
  typed = "";
  clicks = 0;
  taps = 0;
  /** Unique to the command under way. */
  token = "";

  constructor(
    readonly atl: TestAtl,
    readonly tally: Tally,
    readonly tab: Tab,
    readonly number: number,
  ) {}

  async send(on: "browser" | "native", method: string, params = {}) {
    const address = on === "browser" && { tabId: this.tab.tabId };
    const body = JSON.stringify({ id: this.token, method, params: { ...address, ...params, timeout: 120 } });
    const reply: any = await (await fetch(`${this.atl[on].url}/command`, { method: "POST", body })).json();
    expect(reply.id).toBe(this.token);
    return reply;
  }

  async ok(on: "browser" | "native", method: string, params = {}) {
    const reply = await this.send(on, method, params);
    expect(reply.error).toBeUndefined();
    return reply.result;
  }

  get stateScript() {
    return `[document.title, field${this.number}.value, clicks[${this.number}] ?? 0, "${this.token}"]`;
  }

  get state() {
    return [this.tab.title, this.typed, this.clicks, this.token];
  }
}

const steps: Record<string, (client: Client) => Promise<void>> = {
  async evaluate(client) {
    expect((await client.ok("browser", "evaluate", { script: client.stateScript })).value).toEqual(
      client.state,
    );
  },
  async click(client) {
    const { changes } = await client.ok("browser", "click", { testId: `button${client.number}` });
    expect(changes).toContain(`Clicked ${(client.clicks += 1)} by ${client.number}`);
  },
  async fill(client) {
    await client.ok("browser", "fill", {
      name: `Field ${client.number}`,
      value: (client.typed = client.token),
    });
  },
  async inspect(client) {
    const { value = "" } = await client.ok("browser", "inspect", { selector: `#field${client.number}` });
    expect(value).toBe(client.typed);
  },
  async observe(client) {
    const { outline } = await client.ok("browser", "observe");
    for (const words of [client.tab.title, client.typed]) expect(outline).toContain(words);
  },
  async fetch(client) {
    const { body } = await client.ok("browser", "fetch", { url: `/echo?${client.token}` });
    expect(body).toBe(`/echo?${client.token} session=${client.tab.session}`);
  },
  async failure(client) {
    const reply = await client.send("browser", "evaluate", { script: `throw Error("${client.token}")` });
    expect(reply).toMatchObject({ code: "script_error", error: expect.stringContaining(client.token) });
  },
  async tap(client) {
    await client.ok("native", "click", { testId: `key-${client.number}`, changes: false });
    expect(client.tally.taps[client.number]).toBe((client.taps += 1));
  },
  async readKey(client) {
    const { value } = await client.ok("native", "inspect", { testId: `key-${client.number}` });
    expect(value).toBe(`tapped ${client.taps} times`);
  },
  async batch(client) {
    const commands = [
      { method: "evaluate", params: { script: client.stateScript } },
      { on: "native", method: "inspect", params: { testId: `key-${client.number}` } },
    ];
    const { results } = await client.ok("browser", "batch", { commands });
    expect(results.map(({ result }: any) => result.value)).toEqual([
      client.state,
      `tapped ${client.taps} times`,
    ]);
  },
};

function pageFor(title: string, numbers: number[]) {
  const row = (number: number) => `<p><input id="field${number}" aria-label="Field ${number}">
    <button data-testid="button${number}" onclick="count(this, ${number})">Go</button>`;
  return `<title>${title}</title>${numbers.map(row).join("")}<script>
    const clicks = {};
    const count = (button, by) => (button.textContent = "Clicked " + (clicks[by] = (clicks[by] ?? 0) + 1) + " by " + by);
  </script>`;
}

const running = useNative({ timing: instant });

test("50 clients at once get no wrong, lost or crossed reply", { timeout: 30 * 60_000 }, async () => {
  const { atl, phone } = running;
  const site = await startSite();
  onTestFinished(() => site.stop());
  site.route("/echo", ({ url, headers }, response) => {
    response.writeHead(200, { "content-type": "text/plain" }).end(`${url} ${headers.cookie}`);
  });
  const tally = phone.install(new Tally(clientCount));
  await running.open(tally.bundleId);
  for (const name of sessions.slice(1)) await atl.browser.ok("createSession", { name, ephemeral: true });

  const clients: Client[] = [];
  const tabSessions = [...sessions, ...sessions];
  for (const [at, session] of tabSessions.entries()) {
    const title = `Tab ${at} of ${session}`;
    const numbers = [...tally.taps.keys()].filter((number) => number % tabSessions.length === at);
    const url = site.page(pageFor(title, numbers), { headers: { "set-cookie": `session=${session}` } });
    const { tabId } = await atl.browser.ok("openTab", { url, session });
    clients.push(...numbers.map((number) => new Client(atl, tally, { tabId, session, title }, number)));
  }

  const faults: string[] = [];
  const megabytes: number[] = [];
  let sent = 0;
  async function work(client: Client) {
    const names = fc.sample(fc.constantFrom(...Object.keys(steps)), {
      seed: seed + client.number,
      numRuns: numRuns - 1,
      unbiased: true,
    });
    for (const [at, name] of [...names, "batch"].entries()) {
      client.token = `c${client.number}n${at}x`;
      await steps[name]!(client).catch((error) => faults.push(`${client.token} ${name}: ${error.message}`));
      if (++sent % (numRuns * 5) === 0) megabytes.push(Math.round(megabytesOf(atl.child.pid!)));
    }
  }
  await Promise.all(clients.map(work));

  console.log(`${sent} commands; ATL's megabytes after each tenth: ${megabytes.join(", ")}`);
  expect(faults.slice(0, 20)).toEqual([]);
  expect(sent).toBe(clientCount * numRuns);
  expect(Math.max(...megabytes)).toBeLessThan(200);
  // The low points show what is kept; the high ones are garbage.
  expect(Math.min(...megabytes.slice(-4))).toBeLessThan(Math.min(...megabytes.slice(1, 5)) * 1.25);
  expect(atl.output()).not.toMatch(/Unhandled|MaxListeners/);
});
