import type { Call, ProtocolHeaders, ProtocolRequest, ProtocolResponse } from "../inspector/protocol.ts";

export interface Preview {
  type: string;
  subtype?: string;
  description?: string;
  overflow?: boolean;
  properties?: { name: string; type: string; subtype?: string; value?: string; valuePreview?: Preview }[];
  entries?: { key?: Preview; value: Preview }[];
}

export interface LoggedValue {
  type: string;
  subtype?: string;
  value?: unknown;
  description?: string;
  preview?: Preview;
}

export interface ConsoleMessage {
  source: string;
  level: "log" | "info" | "warning" | "error" | "debug";
  text: string;
  type?: string;
  url?: string;
  line?: number;
  repeatCount?: number;
  parameters?: LoggedValue[];
  stackTrace?: {
    callFrames?: { functionName: string; url: string; lineNumber: number; columnNumber: number }[];
  };
}

export interface Metrics {
  protocol?: string;
  remoteAddress?: string;
  /** As they went out, with the cookies that the network process added. */
  requestHeaders?: ProtocolHeaders;
  responseBodyBytesReceived?: number;
}

export interface Body {
  body: string;
  base64Encoded: boolean;
}

export interface MadeResponse {
  content: string;
  base64Encoded: boolean;
  mimeType: string;
  status: number;
  statusText: string;
  headers: ProtocolHeaders;
}

declare module "../inspector/protocol.ts" {
  interface Commands {
    "Console.enable": Call;
    "Network.getResponseBody": Call<{ requestId: string }, Body>;
    "Network.setInterceptionEnabled": Call<{ enabled: boolean }>;
    "Network.addInterception": Call<{ url: string; stage: "request"; isRegex: true }>;
    "Network.removeInterception": Commands["Network.addInterception"];
    "Network.interceptContinue": Call<{ requestId: string; stage: "request" }>;
    "Network.interceptRequestWithResponse": Call<{ requestId: string } & MadeResponse>;
    "Network.interceptRequestWithError": Call<{ requestId: string; errorType: "General" }>;
  }

  interface ProtocolEvents {
    "Console.messageAdded": { message: ConsoleMessage };
    "Console.messageRepeatCountUpdated": { count: number };
    "Network.dataReceived": { requestId: string; dataLength: number };
    "Network.loadingFinished": { requestId: string; timestamp: number; metrics?: Metrics };
    "Network.requestIntercepted": { requestId: string; request: ProtocolRequest };
    "Network.requestServedFromMemoryCache": {
      requestId: string;
      timestamp: number;
      resource: { url: string; type: string; bodySize: number; response?: ProtocolResponse };
    };
    "Network.webSocketCreated": { requestId: string; url: string };
    "Network.webSocketHandshakeResponseReceived": {
      requestId: string;
      response: Pick<ProtocolResponse, "status" | "statusText" | "headers">;
    };
    "Network.webSocketFrameError": { requestId: string; errorMessage: string };
  }
}

/** HTTP leaves the case of a header's name open. */
export function headerOf(headers: ProtocolHeaders, lowerCaseName: string): string | undefined {
  return Object.entries(headers).find(([name]) => name.toLowerCase() === lowerCaseName)?.[1];
}

/** WebKit joins repeated headers with commas, and an `Expires` date has a comma of its own. */
export function setCookieLines(headers: ProtocolHeaders): string[] {
  return headerOf(headers, "set-cookie")?.split(/,(?= ?[^\s=;,]+=)/) ?? [];
}
