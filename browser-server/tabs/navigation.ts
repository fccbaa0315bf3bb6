import type { AtlError } from "../../core/errors.ts";

/** Where a tab's top frame stands. */
export class Navigation {
  /**
   * `requesting`: the old document still shows. `parsing`: the new one does. `loading`: past
   * DOMContentLoaded. `idle`: loaded, failed or given up.
   */
  phase: "requesting" | "parsing" | "loading" | "idle" = "idle";
  /** Counts the navigations that began, whatever came of them. */
  started = 0;
  /** Counts the documents shown. */
  documents = 0;
  /** The HTTP status of the document shown, if it has one. */
  status: number | undefined;
  /** The latest navigation. Its `status` is known before its document is. */
  latest: { url?: string; status?: number; failure?: AtlError } = {};

  begin(url?: string): void {
    if (this.phase !== "requesting") {
      this.phase = "requesting";
      this.started++;
      this.latest = {};
    }
    this.latest.url = url ?? this.latest.url;
  }

  commit(): void {
    this.begin();
    this.phase = "parsing";
    this.documents++;
    this.status = this.latest.status;
  }

  /** The browser's own page, which is no navigation: the one that failed stays the latest. */
  commitErrorPage(): void {
    this.phase = "parsing";
    this.documents++;
    this.status = undefined;
  }

  /** Ends a navigation that brought no document. False if none was waiting for one. */
  abandon(failure?: AtlError): boolean {
    if (this.phase !== "requesting") return false;
    this.phase = "idle";
    this.latest.failure = failure;
    return true;
  }
}
