/**
 * The part of WebKit's inspector protocol that ATL uses. A folder adds the commands and events that
 * only it needs with `declare module`.
 */

export interface RemoteObject {
  type: string;
  subtype?: string;
  className?: string;
  value?: unknown;
  description?: string;
  objectId?: string;
}

export interface Evaluated {
  result: RemoteObject;
  wasThrown?: boolean;
}

export interface ProtocolFrame {
  id: string;
  parentId?: string;
  loaderId: string;
  name?: string;
  url: string;
  securityOrigin: string;
}

export interface FrameTree {
  frame: ProtocolFrame;
  childFrames?: FrameTree[];
}

export type ProtocolHeaders = Record<string, string>;

export interface ProtocolRequest {
  url: string;
  method: string;
  headers: ProtocolHeaders;
  postData?: string;
}

export interface ProtocolResponse {
  url: string;
  status: number;
  statusText: string;
  headers: ProtocolHeaders;
  mimeType: string;
  source: string;
}

/** A command's parameters and result. */
export interface Call<Params = Record<string, never>, Result = unknown> {
  params: Params;
  result: Result;
}

export interface Commands {
  "Network.enable": Call;
  "Page.enable": Call;
  "Page.getResourceTree": Call<Record<string, never>, { frameTree: FrameTree }>;
  "Page.reload": Call<{ ignoreCache?: boolean }>;
  "Page.setBootstrapScript": Call<{ source: string }>;
  "Page.snapshotRect": Call<
    { x: number; y: number; width: number; height: number; coordinateSystem: "Viewport" | "Page" },
    { dataURL: string }
  >;
  "Runtime.disable": Call;
  "Runtime.enable": Call;
  "Runtime.evaluate": Call<
    {
      expression: string;
      contextId?: number;
      objectGroup?: string;
      returnByValue?: boolean;
      emulateUserGesture?: boolean;
      doNotPauseOnExceptionsAndMuteConsole?: boolean;
    },
    Evaluated
  >;
  "Runtime.awaitPromise": Call<{ promiseObjectId: string; returnByValue?: boolean }, Evaluated>;
  "Runtime.callFunctionOn": Call<
    {
      objectId: string;
      functionDeclaration: string;
      arguments?: { value?: unknown; objectId?: string }[];
      returnByValue?: boolean;
      emulateUserGesture?: boolean;
      awaitPromise?: boolean;
    },
    Evaluated
  >;
  "Runtime.releaseObject": Call<{ objectId: string }>;
  "Runtime.releaseObjectGroup": Call<{ objectGroup: string }>;
}

export interface ProtocolEvents {
  "Network.requestWillBeSent": {
    requestId: string;
    frameId: string;
    loaderId: string;
    documentURL: string;
    request: ProtocolRequest;
    timestamp: number;
    walltime: number;
    redirectResponse?: ProtocolResponse;
    type?: string;
  };
  "Network.responseReceived": {
    requestId: string;
    frameId: string;
    loaderId: string;
    timestamp: number;
    type: string;
    response: ProtocolResponse;
  };
  "Network.loadingFailed": { requestId: string; timestamp: number; errorText: string; canceled?: boolean };
  "Page.domContentEventFired": { timestamp: number };
  "Page.loadEventFired": { timestamp: number };
  /** Not sent from iOS 26.2 on. `delay` is in seconds. */
  "Page.frameScheduledNavigation": { frameId: string; delay: number };
  "Page.frameNavigated": { frame: ProtocolFrame };
  "Page.frameDetached": { frameId: string };
  "Runtime.executionContextCreated": { context: { id: number; type: string; frameId: string } };
}

export type Method = keyof Commands;
export type ParamsOf<M extends Method> = Commands[M]["params"];
export type ResultOf<M extends Method> = Commands[M]["result"];
