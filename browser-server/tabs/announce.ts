import { shorten } from "../../core/screen/text.ts";
import type { Tab } from "./tab.ts";

export function summaryOf({ id, url, title, session }: Tab): { tabId: string; url: string; title: string } {
  return { tabId: id, url: session.hub.passwords.hideInUrl(url), title };
}

/** Puts what happens in a tab on the event stream, and tells the passwords when their page has gone. */
export function announce(tab: Tab): void {
  const { events, passwords } = tab.session.hub;
  tab.on("document", () => events.emit("navigation", { ...summaryOf(tab), title: "" }));
  tab.on("document", () => passwords.pageLeft(tab.id));
  tab.on("closed", () => passwords.screenClosed(tab.id));
  tab.on("moved", () => events.emit("navigation", summaryOf(tab)));
  tab.on("loaded", () => {
    if (events.subscribers === 0) return;
    // The device's own listing of the title may lag behind the load.
    const summary = summaryOf(tab);
    tab.target?.call("Runtime.evaluate", { expression: "document.title" }, ({ result }) =>
      events.emit("page-loaded", { ...summary, title: String(result.value) }),
    );
  });
  tab.page.prependListener("dialog", ({ type, text, buttons }) => {
    if (tab.dialog) return;
    events.emit("dialog", {
      tabId: tab.id,
      dialogType: type,
      text: shorten(passwords.hideIn(text), 2000),
      buttons,
    });
  });
}
