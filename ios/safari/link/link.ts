import type { EventEmitter } from "node:events";
import type { InspectorChannel } from "../../../browser-server/device.ts";
import type { Deadline } from "../../../core/deadline.ts";
import { AtlError } from "../../../core/errors.ts";

export interface ListedPage {
  /** Lasts as long as the page, and is never used again. */
  id: string;
  url: string;
  title: string;
  /** The app that shows it. */
  bundleId: string;
  /** False when that app is known to be in the background, or under a system prompt. */
  appActive: boolean;
}

export interface LinkEvents {
  /** `pages()` may have changed. */
  listing: [];
  /** An app has quit or crashed, where the link can tell. */
  quit: [bundleId: string];
  lost: [reason: string];
}

/** A way to a phone's inspectable pages: webinspectord's own socket, or a proxy in front of it. */
export interface InspectorLink extends EventEmitter<LinkEvents> {
  /** Oldest first. */
  pages(): ListedPage[];
  /** Brings `pages()` up to date, which otherwise happens a little after each change. Fails once the link is lost. */
  refresh(deadline: Deadline): Promise<void>;
  attach(id: string, deadline: Deadline): Promise<InspectorChannel>;
  /** Detaches from every page. */
  close(): Promise<void>;
}

export function pageGone(): AtlError {
  return new AtlError("not_found", "The tab has closed.", "See what is open with `listTabs`.");
}

/** The largest message that ATL takes from a phone. The plist parser refuses larger data. */
export const maxMessageBytes = 100_000_000;
