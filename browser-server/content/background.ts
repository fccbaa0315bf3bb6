import type { CallContext } from "../../core/command.ts";
import { AtlError, hasCode, ignoring } from "../../core/errors.ts";
import type { BrowserPort } from "../port.ts";
import type { WebScreen } from "../screen/web-screen.ts";
import type { Session } from "../tabs/session.ts";
import type { Tab } from "../tabs/tab.ts";
import { steadily } from "./steadily.ts";

const maxDialogs = 10;

/** Loads a URL in a tab that no caller sees, and lets its scripts finish drawing it. */
export function inBackground<T>(
  { port, deadline }: CallContext<BrowserPort>,
  session: Session,
  url: URL,
  read: (screen: WebScreen) => Promise<T>,
): Promise<T> {
  async function load(tab: Tab): Promise<T> {
    const screen = port.screenOf(tab);
    await screen.perform(() => tab.navigate(url, deadline), deadline);
    if (tab.activity.downloads > 0) {
      const download = tab.activity.lastDownload?.path;
      throw new AtlError("unsupported", "The URL is a download, not a page.", "Read the file.", { download });
    }
    for (let dialogs = 0; ; dialogs++) {
      try {
        await tab.settled(deadline);
        return await steadily(tab, deadline, () => read(screen));
      } catch (error) {
        if (!hasCode(error, "dialog_open")) throw error;
        if (dialogs === maxDialogs)
          throw new AtlError("unreadable_screen", "The page keeps opening dialogs.", "Open it with `goto`.");
        // Nobody else could answer a dialog in this tab.
        await screen.answerDialog({ accept: false }, deadline).catch(ignoring("not_found"));
      }
    }
  }
  return session.withHelperTab(deadline, load);
}
