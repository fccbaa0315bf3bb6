import { request } from "node:http";
import { text } from "node:stream/consumers";
import { atlBin, startAtl, type TestAtl } from "../../test/support/atl.ts";
import type { Browser, Transcript } from "./browser.ts";
import { startMcp } from "./mcp.ts";
import { shellTool } from "./shell.ts";

/** Plain HTTP on a kept connection, as any language would send it. */
export function overHttp(url: string) {
  const transcript: Transcript = [];
  async function call(method: string, params?: object): Promise<any> {
    const sent = JSON.stringify({ method, params });
    const shown = await new Promise<string>((resolve, reject) => {
      request(`${url}/command`, { method: "POST" }, (reply) => resolve(text(reply)))
        .on("error", reject)
        .end(sent);
    });
    const envelope = JSON.parse(shown);
    if (!envelope.success) throw new Error(shown);
    transcript.push({ sent, shown });
    return envelope.result;
  }
  return { call, transcript };
}

export type Http = ReturnType<typeof overHttp>;

export const overMcp = (atl: TestAtl) => startMcp([process.execPath, atlBin, "mcp"], atl.env);

export const overCli = (atl: TestAtl) => shellTool("atl", [process.execPath, atlBin], atl.env);

/** ATL with its defaults, so every action is verified and says what changed. */
export async function startAtlBrowser(): Promise<Browser & { atl: TestAtl; http: Http }> {
  const atl = await startAtl();
  const http = overHttp(atl.browser.url);
  const { call } = http;
  return {
    name: "ATL",
    atl,
    http,
    pid: () => atl.child.pid!,
    open: async (url) => (await call("goto", { url })).outline,
    look: async () => (await call("observe")).outline,
    lookAtAll: async () => (await call("observe", { scope: "page", maxChars: 100_000_000 })).outline,
    click: async (selector) => (await call("click", { selector })).changes,
    fill: (selector, value) => call("fill", { selector, value }),
    evaluate: async (script) => (await call("evaluate", { script })).value,
    tamper: (script) => call("evaluate", { script, changes: false }),
    screenshot: async () => Buffer.from((await call("screenshot")).data, "base64"),
    stop: () => atl.stop(),
  };
}
