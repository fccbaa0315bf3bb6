import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { watchEvents } from "../support/events.ts";

const browser = useBrowser();
const { ok, send, open, value } = browser;

const titled = (title: string) =>
  browser.site.page(`<title>${title}</title><input aria-label="Note"><p>${title} text`);
const tabs = async (params = {}) => (await ok("listTabs", params)).tabs;
const activeId = async () => (await tabs()).find((tab: any) => tab.active).tabId;

let home: string;

beforeAll(async () => {
  await open("<p>Home");
  home = await activeId();
});

afterEach(async () => {
  for (const { tabId } of await tabs()) if (tabId !== home) await ok("closeTab", { tabId });
});

describe("tabs", () => {
  test("open in front or behind, take commands by id, and hand the focus back when closed", async () => {
    const events = await watchEvents(browser.atl.browser.url);
    const front = await ok("openTab", { url: titled("Front") });
    expect(front.outline).toContain("Front text");
    expect(await events.next(({ type }) => type === "tab-focused")).toMatchObject({ tabId: front.tabId });
    events.close();
    const behind = await ok("openTab", { url: titled("Behind"), focus: false });
    expect((await tabs()).slice(1)).toEqual([
      { tabId: front.tabId, url: front.url, title: "Front", active: true },
      { tabId: behind.tabId, url: behind.url, title: "Behind", active: false },
    ]);

    await ok("fill", { name: "Note", value: "for behind", tabId: behind.tabId });
    await ok("fill", { name: "Note", value: "for front" });
    expect(await value("document.querySelector('input').value")).toBe("for front");
    await ok("focusTab", { tabId: behind.tabId });
    expect(await value("document.querySelector('input').value")).toBe("for behind");

    expect((await ok("closeTab")).closed).toBe(behind.tabId);
    expect(await activeId()).toBe(front.tabId);
    const gone = await send("getURL", { tabId: behind.tabId });
    expect(gone.code).toBe("not_found");
    expect(gone.hint).toContain(front.tabId);
  });

  test("one whose page fails to load is not left open, nor made active", async () => {
    const url = browser.site.route("/dropped", (request) => request.socket.destroy());
    expect(await send("openTab", { url })).toMatchObject({ code: "navigation_failed" });
    expect(await tabs()).toMatchObject([{ tabId: home, active: true }]);
  });

  test("one that keeps reloading is closed, with a history and no title to know it by", async () => {
    const { tabId } = await ok("openTab", { url: titled("Calm"), focus: false });
    const url = browser.site.page("<script>onload = () => location.reload()</script>");
    await ok("goto", { url, tabId, changes: false });
    await ok("focusTab", { tabId: home });
    expect(await ok("closeTab", { tabId })).toMatchObject({ closed: tabId, tabs: [{ tabId: home }] });
  });

  test("context gives the place, the first words and the tab list", async () => {
    const { url } = await open(`<title>Long</title><p>${"word ".repeat(3000)}`);
    await value("scrollTo(0, 120)");
    const context = await ok("context");
    expect(context).toMatchObject({
      tabId: home,
      url,
      title: "Long",
      scroll: { y: 120 },
      session: "default",
    });
    expect(context.text).toBe("word ".repeat(300));
    expect(context.tabs).toHaveLength(1);
  });

  test("a lock keeps other agents from acting on or closing a tab, but not from reading it", async () => {
    const { tabId } = await ok("openTab", { url: titled("Mine") });
    await ok("lock", { agent: "ann" });
    for (const method of ["reload", "closeTab"]) {
      expect(await send(method, { agent: "bob" })).toMatchObject({ code: "locked", owner: "ann" });
    }
    expect(await ok("getTitle", { agent: "bob" })).toEqual({ title: "Mine" });
    await ok("reload", { agent: "bob", tabId: home });
    expect((await ok("closeTab", { agent: "ann" })).closed).toBe(tabId);
  });
});

describe("popups", () => {
  test("a link with a target is reported in changes, and the opener stays active", async () => {
    const url = titled("Terms");
    await open(`<a target="_blank" href="${url}">Terms</a>`);
    const { changes } = await ok("click", { name: "Terms" });
    const [, { tabId }] = await tabs();
    expect(changes).toContain(`Opened tab ${tabId}: ${url}`);
    expect(await activeId()).toBe(home);
    expect((await ok("observe", { tabId })).outline).toContain("Terms text");
  });

  test("a sign-in window can answer its opener and close itself", async () => {
    const consent = browser.site.crossSite(
      browser.site.page(
        `<button onclick="opener.postMessage('Signed in', '*'); window.close()">Allow</button>`,
      ),
    );
    await open(`<button onclick="window.open('${consent}')">Sign in</button><p id=out></p>
      <script>onmessage = ({ data }) => (out.textContent = data)</script>`);
    await ok("click", { name: "Sign in" });
    const [, { tabId }] = await tabs();
    expect((await ok("click", { name: "Allow", tabId })).changes).toContain("The tab closed");
    await ok("waitFor", { text: "Signed in" });
    expect(await tabs()).toHaveLength(1);
  });
});

describe("sessions", () => {
  test("keep cookies, storage and tabs apart, and only switchSession changes the current one", async () => {
    const url = titled("Shop");
    const stored = "[document.cookie, localStorage.who ?? null]";
    await ok("goto", { url });
    await value("document.cookie = 'who=ann'; localStorage.who = 'ann'");
    await ok("createSession", { name: "guest", ephemeral: true });
    await ok("goto", { url, session: "guest" });
    expect((await ok("evaluate", { script: stored, session: "guest" })).value).toEqual(["", null]);
    expect(await value(stored)).toEqual(["who=ann", "ann"]);

    const [guestTab, ...others] = await tabs({ session: "guest" });
    expect(others).toEqual([]);
    expect((await ok("context", { tabId: guestTab.tabId })).session).toBe("guest");
    expect(await send("getURL", { session: "guest", tabId: home })).toMatchObject({ code: "not_found" });
    expect(await send("createSession", { name: "guest" })).toMatchObject({ code: "already_exists" });

    await ok("switchSession", { name: "guest" });
    expect(await value(stored)).toEqual(["", null]);
    expect((await ok("listSessions")).sessions).toMatchObject([
      { name: "default", current: false },
      { name: "guest", current: true, tabs: 1 },
    ]);
    expect(await ok("closeSession", { name: "guest" })).toEqual({ closed: "guest", current: "default" });
    expect(await value(stored)).toEqual(["who=ann", "ann"]);
  });

  test("refuse a name that is unknown or is a path, and closing the default", async () => {
    expect(await send("getURL", { session: "nobody" })).toMatchObject({ code: "not_found" });
    expect(await send("createSession", { name: "../up" })).toMatchObject({ code: "bad_request" });
    expect(await send("closeSession", { name: "default" })).toMatchObject({ code: "bad_request" });
  });
});
