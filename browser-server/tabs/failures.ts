import { AtlError } from "../../core/errors.ts";
import type { Dialog } from "../../core/screen/model.ts";
import { quoted, shorten } from "../../core/screen/text.ts";
import { withoutUrlPasswords } from "../../core/urls.ts";

/** A URL as a sentence may show it. */
export function shownUrl(url: string): string {
  return shorten(withoutUrlPasswords(url), 200);
}

export function dialogOpen(dialog: Dialog): AtlError {
  return new AtlError(
    "dialog_open",
    `A dialog blocks the page: ${dialog.type} ${quoted(dialog.text, 300)}.`,
    "Answer it with `dialog`, whose `action` is accept or dismiss.",
    { dialog: { ...dialog, text: shorten(dialog.text, 2000) } },
  );
}

export function loadFailed(url: string | undefined, cause: string): AtlError {
  return new AtlError(
    "navigation_failed",
    `Could not load ${url === undefined ? "the page" : shownUrl(url)}: ${cause.replace(/\.$/, "")}.`,
    "Check the URL, and that its server is running.",
  );
}

export function domainRefused(url: string): AtlError {
  return new AtlError(
    "forbidden",
    `Refused to load ${shownUrl(url)}: its domain is not allowed.`,
    "Start ATL with --allow-domain for that domain.",
  );
}

export function tabClosed(id: string): AtlError {
  return new AtlError("not_found", `Tab ${id} has closed.`, "See the open tabs with `listTabs`.");
}

export function inspectorDropped(): AtlError {
  return new AtlError(
    "device_lost",
    "The inspector's connection to the page closed.",
    "Try the command again.",
  );
}
