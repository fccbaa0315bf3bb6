import assert from "node:assert/strict";
import type { Call } from "./interfaces.ts";
import { evaluate, open, shows, showsAll, times, type Workload } from "./stage.ts";

const all = { limit: 1000 };
const orders = (count: number) =>
  JSON.stringify(times(count, (id) => ({ id, name: `Order ${id}`, token: "abc" })));

function afterRequests(label: string, call: Call, check: (text: string, count: number) => void): Workload {
  return {
    label,
    usual: [50, "requests"],
    async prepare(stage, count) {
      stage.site.route("/api/orders", (request, response) => {
        response.setHeader("content-type", "application/json");
        response.end(`{"note":"Reply ${request.url!.split("=")[1]}","orders":${orders(20)}}`);
      });
      await open(stage, "<h1>Requests</h1>");
      await stage.atl.browser.ok("network", { clear: true });
      await evaluate(
        stage,
        `await Promise.all(Array.from({ length: ${count} }, async (_, at) => (await fetch("/api/orders?page=" + at)).text())); 0`,
      );
      return (way) => ({ run: () => way.call(...call), check: (reply) => check(reply.text(), count) });
    },
  };
}

function onBody(label: string, callFor: (url: string) => Call): Workload {
  return {
    label,
    usual: [2000, "records"],
    async prepare(stage, count) {
      const body = orders(count);
      const url = stage.site.route(`/api/export-${count}`, (_request, response) => {
        response.writeHead(200, { "content-type": "application/json" }).end(body);
      });
      await open(stage, "<h1>Export</h1>");
      await evaluate(stage, `(await (await fetch("${url}")).text()).length`);
      return (way) => ({
        run: () => way.call(...callFor(url)),
        check: (reply) => shows(reply, `Order ${count - 1}`),
      });
    },
  };
}

export const logs: Workload[] = [
  afterRequests("har", ["har"], (text, count) => showsAll(text, /Reply (\d+)/g, count)),
  afterRequests("network", ["network", { ...all, details: true }], (text, count) =>
    showsAll(text, /page=(\d+)/g, count),
  ),
  afterRequests("apis", ["apis"], (text, count) =>
    assert.match(text, new RegExp(`/api/orders\\W+(count\\W+)?${count}\\b`)),
  ),
  onBody("responseBody", (url) => ["responseBody", { url, maxChars: 100_000_000 }]),
  onBody("fetch", (url) => ["fetch", { url, maxBytes: 5_000_000 }]),
  {
    label: "console",
    usual: [100, "messages"],
    async prepare(stage, count) {
      await open(stage, "<h1>Console</h1>");
      await evaluate(stage, `for (let at = 0; at < ${count}; at++) console.log("Message " + at, { at })`);
      return (way) => ({
        run: () => way.call("console", all),
        check: (reply) => showsAll(reply.text(), /Message (\d+)/g, count),
      });
    },
  },
];
