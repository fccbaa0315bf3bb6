import { afterAll, beforeAll } from "vitest";
import { startAtl, type StartOptions, type TestAtl } from "./atl.ts";
import { startSite, type TestSite } from "./site.ts";

/** Everything under test/browser runs on both backends. */
export const backend = process.env.ATL_TEST_BACKEND === "ios" ? "ios" : "webkit";

/** Starts ATL on the backend under test. */
export async function startBrowser(options: StartOptions = {}): Promise<TestAtl> {
  if (process.env.ATL_TEST_SIMULATOR)
    return (await import("../simulator/start.ts")).startOnSimulator(options);
  if (backend === "ios") return (await import("./ios.ts")).startOnIos(options);
  return startAtl({ ...options, args: ["--backend", "webkit", ...(options.args ?? [])] });
}

/** One ATL and one site for a test file. */
export function useBrowser(options: StartOptions = {}) {
  const running = {} as { atl: TestAtl; site: TestSite };
  beforeAll(async () => {
    [running.atl, running.site] = await Promise.all([startBrowser(options), startSite()]);
  });
  afterAll(() => Promise.all([running.atl?.stop(), running.site?.stop()]));

  const ok = (method: string, params = {}) => running.atl.browser.ok(method, params);
  return Object.assign(running, {
    ok,
    send: (method: string, params = {}) => running.atl.browser.send(method, params),
    /** Opens a new page with this HTML, and gives `goto`'s result. */
    open: (html: string, page: Parameters<TestSite["page"]>[1] = {}) =>
      ok("goto", { url: running.site.page(html, page) }),
    /** The page's own state. */
    value: async (script: string) => (await ok("evaluate", { script, changes: false })).value,
  });
}
