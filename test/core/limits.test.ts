import { once } from "node:events";
import { readFile, truncate, writeFile } from "node:fs/promises";
import { get, request } from "node:http";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { limits } from "../../core/limits.ts";
import { memoryCap } from "../support/atl.ts";
import { useBrowser } from "../support/browser.ts";
import { rawRequest } from "../support/raw-http.ts";

const web = useBrowser({ env: memoryCap });

const post = async (body: string) => (await rawRequest(`${web.atl.browser.url}/command`, { body })).reply;

afterEach(async () => {
  expect(await web.value("1 + 1")).toBe(2);
  // The cap covers only the heap; this covers buffers too.
  const status = await readFile(`/proc/${web.atl.child.pid}/status`, "utf8");
  expect(Number(/^VmHWM:\s+(\d+)/m.exec(status)![1]) / 1024).toBeLessThan(400);
});

const keys = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`k${at}`, {}]));

test.each([
  ["deep", "[".repeat(limits.bodyBytes)],
  ["values", `[${"{},".repeat(limits.bodyBytes / 4)}{}]`],
  ["values", `[${`${"[".repeat(50)}${"]".repeat(50)},`.repeat(limits.jsonValues - 1)}0]`],
  ["keys", JSON.stringify(keys(limits.jsonKeys + 1))],
])("bloated body %# is refused before it is parsed: %s", async (word, body) => {
  expect(await post(body)).toMatchObject({ code: "bad_request", error: expect.stringContaining(word) });
});

test("a body that does not say how long it is stops at the limit", async () => {
  const sending = request(`${web.atl.browser.url}/command`, { method: "POST", agent: false });
  // It is never ended, so only the limit can bring a reply.
  sending.write(Buffer.alloc(limits.bodyBytes + 1, " "));
  const [{ statusCode }] = await once(sending, "response");
  sending.on("error", () => {}).destroy();
  expect(statusCode).toBe(413);
});

/** As many of these as a body may hold. */
const most = (item: unknown) => (limits.jsonValues - 100) / (typeof item === "object" ? 2 : 1);

test.each([
  ["batch", "commands", 0],
  ["batch", "commands", { method: "tasks" }],
  ["setCookies", "cookies", {}],
  ["keys", "keys", 0],
  ["upload", "paths", 0],
  ["waitForAny", "selectors", 0],
  ["select", "value", 0],
])("%s refuses a huge list of %s: %j", async (method, name, item) => {
  expect(await web.send(method, { [name]: Array(most(item)).fill(item) })).toMatchObject({
    code: "bad_request",
    error: expect.stringContaining(name),
  });
});

test("a huge record of wrong values, or of unknown names, is refused", async () => {
  const record = keys(limits.jsonKeys);
  expect(await web.send("fetch", { url: "/", headers: record })).toMatchObject({ code: "bad_request" });
  expect(await web.send("tasks", record)).toMatchObject({ code: "bad_request" });
});

test("a timeout, a path and a file past their limits are refused", async () => {
  await web.open("<input type=file>");
  const upload = async (path: string) => (await web.send("upload", { paths: [path] })).code;
  const path = join(web.atl.home, "huge");
  await writeFile(path, "");
  await truncate(path, limits.fileBytes * 100);
  expect(await upload(path)).toBe("too_large");
  expect(await upload(join(web.atl.home, "a/".repeat(limits.pathLength)))).toBe("bad_request");
  expect((await web.send("tasks", { timeout: limits.timeoutSeconds + 1 })).code).toBe("bad_request");
});

test("a picture of an enormous page is refused", async () => {
  await web.open('<div style="height: 10000000px">Tall</div>');
  for (const method of ["screenshot", "captureJPEG"])
    expect(await web.send(method, { fullPage: true })).toMatchObject({ code: "too_large" });
});

test("a batch stops when its results are too large for one reply", async () => {
  const step = { method: "evaluate", params: { script: "'x'.repeat(900_000)", changes: false } };
  const reply = await web.send("batch", {
    commands: Array(limits.batchLength).fill(step),
    continueOnError: true,
  });
  expect(reply.code).toBe("too_large");
  expect(reply.results.length).toBeGreaterThan(10);
});

test("questions past the limit are refused", async () => {
  const replies = Array.from({ length: limits.pendingTasks + 1 }, () =>
    web.send("askHuman", { title: "Well?" }),
  );
  expect((await Promise.race(replies)).code).toBe("limit_reached");
  await web.ok("emergencyStop");
  await Promise.all(replies);
  await web.ok("resume");
});

test("event streams past the limit are refused", async () => {
  const streams = Array.from({ length: limits.eventSubscribers + 1 }, () =>
    get(`${web.atl.browser.url}/events`, { agent: false }),
  );
  const statuses = await Promise.all(
    streams.map(async (stream) => (await once(stream, "response"))[0].statusCode),
  );
  for (const stream of streams) stream.destroy();
  expect(statuses.filter((status) => status !== 200)).toEqual([429]);
});
