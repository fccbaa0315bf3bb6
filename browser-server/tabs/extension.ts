import type { Deadline } from "../../core/deadline.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";

/** Something that follows every tab and session. */
export interface Extension {
  /** Called before the inspector attaches, for helper tabs too. */
  tabOpened?(tab: Tab): void;
  /** Called before a script takes the tab to a URL. True if it left a page there that the URL should replace. */
  approach?(tab: Tab, url: URL, deadline: Deadline): Promise<boolean>;
  /** Called before any command uses the session, and again when the browser has restarted. */
  sessionOpened?(session: Session, deadline: Deadline): Promise<void>;
  /** Called while its tabs still work, on `closeSession` and at shutdown. */
  sessionClosing?(session: Session, deadline: Deadline): Promise<void>;
}
