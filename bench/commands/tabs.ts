import assert from "node:assert/strict";
import { shows, type Workload } from "./stage.ts";

/** These leave their tabs and sessions open, so they run last, and the larger size adds to the smaller. */
export const tabs: Workload[] = [
  {
    label: "createSession, beside others",
    usual: [1, "sessions"],
    async prepare({ atl: { browser } }, count) {
      const sessions = async () => (await browser.ok("listSessions")).sessions;
      for (let at = (await sessions()).length; at < count; at++)
        await browser.ok("createSession", { name: `other-${at}` });
      return (way) => ({
        run: () => way.call("createSession", { name: "another", ephemeral: true }),
        async check() {
          assert.equal((await sessions()).length, count + 1);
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
