import { afterAll, beforeAll } from "vitest";
import { startOnIos, type TestIos } from "../support/ios.ts";
import { startSite, type TestSite } from "../support/site.ts";

/** One ATL on a stand-in Mac, and one site, for a test file. */
export function useIos(prepare?: Parameters<typeof startOnIos>[1]) {
  const running = {} as { ios: TestIos; site: TestSite };
  beforeAll(async () => {
    [running.ios, running.site] = await Promise.all([startOnIos({}, prepare), startSite()]);
  });
  afterAll(() => Promise.all([running.ios?.stop(), running.site?.stop()]));

  const ok = (method: string, params = {}) => running.ios.browser.ok(method, params);
  return Object.assign(running, {
    ok,
    send: (method: string, params = {}) => running.ios.browser.send(method, params),
    native: (method: string, params = {}) => running.ios.native.ok(method, params),
    open: (html: string) => ok("goto", { url: running.site.page(html) }),
    value: async (script: string, params = {}) =>
      (await ok("evaluate", { script, changes: false, ...params })).value,
    tabs: async (): Promise<any[]> => (await ok("listTabs")).tabs,
  });
}
