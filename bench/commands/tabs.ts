import assert from "node:assert/strict";
import type { Call } from "./interfaces.ts";
import { shows, type Workload } from "./stage.ts";

/** These leave their tabs and sessions open, so they run last, and the larger size adds to the smaller. */
export const tabs: Workload[] = [
  {
    label: "createSession and goto, beside others",
    usual: [1, "sessions"],
    async prepare({ atl: { browser }, site }, count) {
      const url = site.page("<h1>One more</h1>");
      const sessionCount = async () => (await browser.ok("listSessions")).sessions.length;
      const opening = (name: string): Call[] => [
        ["createSession", { name, ephemeral: true }],
        ["goto", { url, session: name }],
      ];
      for (let at = await sessionCount(); at < count; at++)
        for (const call of opening(`other-${at}`)) await browser.ok(...call);
      return (way) => ({
        run: () => way.batch(opening("another")),
        async check(reply) {
          shows(reply, "# One more");
          assert.equal(await sessionCount(), count + 1);
          await browser.ok("closeSession", { name: "another" });
        },
      });
    },
  },
  {
    label: "openTab, beside others",
    usual: [1, "tabs"],
    async prepare({ atl: { browser }, site }, count) {
      const url = site.page("<h1>One more</h1>");
      const tabCount = async () => (await browser.ok("listTabs")).tabs.length;
      for (let at = await tabCount(); at < count; at++) await browser.ok("openTab", { url });
      return (way) => ({
        run: () => way.call("openTab", { url }),
        async check(reply) {
          shows(reply, "# One more");
          assert.equal(await tabCount(), count + 1);
          await browser.ok("closeTab");
        },
      });
    },
  },
];
