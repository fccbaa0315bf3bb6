/** What ATL and its WebKitGTK host say to each other: one JSON value a line, over the host's stdin and stdout. */

export const screenSize = { width: 393, height: 852 };

/** The host's one argument. */
export interface HostOptions {
  /** Removed by the host as it leaves, as ATL may have been killed. */
  scratchFolder: string;
  downloadFolder: string;
  maxDownloadBytes: number;
  /** Ask ATL before each page or frame loads. */
  vetNavigations: boolean;
  /** A profile with this many pages gets no more popups. */
  maxPages: number;
}

interface OnPage {
  page: number;
}

export interface HostRequests {
  /** A profile's first page starts its network process. */
  openPage(params: { profile: number }): { page: number; networkPid?: number };
  closePage(params: OnPage): void;
  closeProfile(params: { profile: number }): void;
  /** Puts the page under the pointer, and gives it the keyboard. */
  present(params: OnPage): void;
  load(params: OnPage & { url: string }): void;
  /** False if the history ends there. */
  travel(params: OnPage & { steps: number }): boolean;
  decide(params: { ticket: number; allow: boolean }): void;
  revive(params: OnPage): void;
  answerDialog(params: OnPage & { accept: boolean; text?: string }): void;
  /** Makes the next two clicks a double click. No others ever are. */
  expectDoubleClick(params: OnPage): void;
  /** How often a native drag has moved over the page; null when there is no such drag. */
  dragMoves(params: OnPage): number | null;
  /** Closes the inspector's port to newcomers; false where the kernel cannot. */
  sealInspector(params: object): boolean;
}

export type HostMethod = keyof HostRequests;
export type HostParams<M extends HostMethod> = Parameters<HostRequests[M]>[0];
export type HostResult<M extends HostMethod> = ReturnType<HostRequests[M]>;

export interface HostRequest {
  id: number;
  method: HostMethod;
  params: object;
}

export interface HostReply {
  id: number;
  result?: unknown;
  error?: string;
}

export type DialogType = "alert" | "confirm" | "prompt" | "beforeunload";

export type PageEvent = OnPage &
  (
    | { event: "opened"; profile: number; opener?: number }
    | { event: "changed"; url: string; title: string }
    | { event: "navigating"; url: string; ticket: number }
    | { event: "dialog"; type: DialogType; text: string }
    | { event: "failed"; url: string; cause: string }
    | { event: "downloading"; url: string }
    | { event: "download"; url: string; path: string; error?: string }
    | { event: "dialogClosed" | "popupBlocked" | "crashed" | "closed" }
  );

export interface HostStarted {
  event: "started";
  display: number;
  version: string;
  sandboxed: boolean;
}

export type HostMessage = HostReply | HostStarted | PageEvent;
