import { readFile } from "node:fs/promises";
import { connect } from "node:net";
import { once } from "node:events";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { limits } from "../../core/limits.ts";
import { memoryCap } from "../support/atl.ts";
import { useBrowser } from "../support/browser.ts";
import { watchEvents } from "../support/events.ts";
import { rawRequest } from "../support/raw-http.ts";

const web = useBrowser({ env: memoryCap });
let events: Awaited<ReturnType<typeof watchEvents>>;
beforeEach(async () => {
  await web.open(`<button onclick="clicks++">Count</button><label>Email <input></label>
    <label>Password <input type="password"></label><script>clicks = 0</script>`);
  events = await watchEvents(web.atl.browser.url);
});
afterEach(() => events.close());

async function answer(body: object, withKey = true) {
  const record = join(web.atl.home, "servers", `${new URL(web.atl.browser.url).port}.json`);
  const headers = withKey ? { "x-atl-key": JSON.parse(await readFile(record, "utf8")).key } : undefined;
  return rawRequest(`${web.atl.browser.url}/answer`, { headers, body: JSON.stringify(body) });
}

const pendingTask = () => events.next((event) => event.type === "task" && event.status === "pending");

/** Starts a command that holds the tab's queue until it is released. */
async function holdQueue() {
  let url = "";
  const arrived = new Promise<() => void>((resolve) => {
    url = web.site.route("/hold", (_request, response) => resolve(() => response.end("done")));
  });
  const reply = web.send("evaluate", {
    script: `fetch("${url}").then((response) => response.text())`,
    changes: false,
  });
  return { release: await arrived, reply };
}

describe("a person", () => {
  test("answers a question with the key that callers lack, and only the asker hears it", async () => {
    const asked = web.ok("askHuman", { title: "The code?" });
    const { id } = await pendingTask();
    expect((await answer({ id, text: "forged" }, false)).status).toBe(401);
    await answer({ id, text: "481516" });
    expect(await asked).toEqual({ answer: "481516" });
    const { tasks } = await web.ok("tasks");
    expect(tasks.at(-1)).toMatchObject({ id, status: "answered" });
    expect(JSON.stringify(tasks)).not.toContain("481516");
    expect((await answer({ id })).reply.code).toBe("not_found");
  });

  test("approves or declines a script before it runs", async () => {
    for (const approve of [false, true]) {
      const reply = web.send("evaluate", { script: "++clicks", approval: true });
      const { id, body } = await pendingTask();
      expect([body, await web.value("clicks")]).toEqual(["++clicks", 0]);
      await answer({ id, approve });
      expect(await reply).toMatchObject(approve ? { result: { value: 1 } } : { code: "denied" });
    }
  });

  test("who never answers lets the question expire", async () => {
    expect(await web.send("askHuman", { title: "Anyone?", timeout: 0.05 })).toMatchObject({
      code: "timeout",
      error: "Nobody answered within 0.05 s.",
    });
    expect((await web.ok("tasks")).tasks.at(-1).status).toBe("expired");
  });

  test("stops running and queued commands on both ports until resume", async () => {
    const { release, reply } = await holdQueue();
    const queued = web.send("click", { name: "Count" });
    const asked = web.atl.native.send("askHuman", { title: "Go on?" });
    await pendingTask();
    await web.ok("emergencyStop");
    const replies = await Promise.all([
      reply,
      queued,
      asked,
      web.send("getURL"),
      web.atl.native.send("snapshot"),
    ]);
    expect(replies.map(({ code }) => code)).toEqual(Array(5).fill("stopped"));
    release();
    await web.ok("resume");
    expect(await web.value("clicks")).toBe(0);
  });
});

test("a lock bars other agents from acting, not from looking, until it is given up or expires", async () => {
  await web.ok("lock", { agent: "one" });
  for (const method of ["lock", "unlock", "reload"])
    expect((await web.send(method, { agent: "two" })).code).toBe("locked");
  expect(await web.send("click", { name: "Count" })).toMatchObject({ code: "locked", owner: "one" });
  expect((await web.ok("observe", { agent: "two" })).outline).toContain("Count");
  await web.ok("batch", { agent: "one", commands: [{ method: "click", params: { name: "Count" } }] });
  await web.ok("unlock", { agent: "one" });
  await web.ok("lock", { agent: "two", duration: 0.05 });
  await expect.poll(async () => (await web.send("evaluate", { script: "clicks" })).result?.value).toBe(1);
});

describe("the queue", () => {
  test("never starts work whose deadline passed or whose caller hung up", async () => {
    const { release, reply } = await holdQueue();
    const late = await web.send("click", { name: "Count", timeout: 0.05 });
    expect([late.code, late.mayHaveActed]).toEqual(["timeout", undefined]);

    const hangUp = new AbortController();
    const commands = [{ method: "tasks" }, { method: "click", params: { name: "Count" } }];
    const body = JSON.stringify({ method: "batch", params: { commands } });
    const abandoned = fetch(`${web.atl.browser.url}/command`, {
      method: "POST",
      body,
      signal: hangUp.signal,
    }).catch(() => {});
    await events.next((event) => event.method === "tasks");
    hangUp.abort();
    await abandoned;
    expect((await events.next((event) => event.method === "click")).code).toBe("cancelled");
    release();
    expect([(await reply).result.value, await web.value("clicks")]).toEqual(["done", 0]);
  });

  test("refuses work past its depth at once", async () => {
    const { release } = await holdQueue();
    const replies = Array.from({ length: limits.queueDepth + 1 }, () =>
      web.send("evaluate", { script: "1", changes: false }),
    );
    expect((await Promise.race(replies)).code).toBe("limit_reached");
    release();
    expect((await Promise.all(replies)).filter(({ success }) => success)).toHaveLength(limits.queueDepth);
  });

  test("is free while a command waits", async () => {
    const waiting = web.ok("waitFor", { text: "Arrived" });
    await web.value("document.body.append('Arrived')");
    expect(await waiting).toEqual({ found: true });
  });
});

describe("batch", () => {
  const count = { method: "click", params: { name: "Count" } };
  const stale = { method: "click", params: { ref: "e99999" } };

  test("stops at the first failure, and fails with the results so far", async () => {
    const reply = await web.send("batch", { commands: [count, stale, count] });
    expect(reply).toMatchObject({
      success: false,
      code: "stale_ref",
      mayHaveActed: true,
      results: [{ success: true }, { success: false }],
    });
    expect(await web.value("clicks")).toBe(1);
  });

  test("can go on after a failure, and reach the other port", async () => {
    const reply = await web.send("batch", {
      commands: [{ method: "snapshot", on: "native" }, count],
      continueOnError: true,
    });
    expect(reply).toMatchObject({ success: false, results: [{ code: "no_device" }, { success: true }] });
  });

  test("refuses a batch inside it, or too many steps, before anything runs", async () => {
    for (const commands of [[count, { method: "batch" }], Array(limits.batchLength + 1).fill(count)]) {
      expect((await web.send("batch", { commands })).code).toBe("bad_request");
    }
    expect(await web.value("clicks")).toBe(0);
  });
});

describe("events", () => {
  test("name what was acted on, and never a password", async () => {
    await web.ok("fill", { name: "Email", value: "a@b.test" });
    await web.ok("batch", { commands: [{ method: "fill", params: { name: "Password", value: "hunter2" } }] });
    await web.ok("press", { key: "§" });
    await web.send("fill", { ref: "e99999", value: "hunter2" });
    await events.next((event) => event.code === "stale_ref");
    expect(events.seen.find(({ method }) => method)).toMatchObject({
      method: "fill",
      params: { value: "a@b.test" },
      targets: [{ role: "textbox", name: "Email" }],
    });
    expect(JSON.stringify(events.seen)).not.toMatch(/hunter2|§/);
  });

  test("drop a subscriber that stops reading", async () => {
    events.close();
    const socket = connect(Number(new URL(web.atl.browser.url).port), "127.0.0.1");
    socket.write("GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n");
    await once(socket, "data");
    socket.pause();
    const script = `0 // ${"x".repeat(2_000_000)}`;
    for (let sent = 0; sent < 15; sent++) await web.send("evaluate", { script, tabId: "none" });
    let received = 0;
    await once(socket.on("data", (chunk) => (received += chunk.length)).resume(), "close");
    expect(received).toBeLessThan(15 * script.length);
  });
});
