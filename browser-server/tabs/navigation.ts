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
}
