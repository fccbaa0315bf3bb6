import { createClient, type Atl } from "../client/index.ts";
import type { PortName } from "../core/envelope.ts";
import { AtlError, messageOf } from "../core/errors.ts";
import { shorten, tidy } from "../core/screen/text.ts";
import { isHttpUrl, webDriverAddress, withoutUrlPasswords } from "../core/urls.ts";
import { loginHeaders } from "../core/url-login.ts";
import { capabilitiesWith, gridHint, labelNamesCapability, portPath, portsCapability } from "./protocol.ts";

export interface GridOptions {
  /** Only a node with these labels will do. */
  labels?: Record<string, string>;
  /** The ports that will be used; both by default. */
  ports?: PortName[];
  /** Stops waiting in Grid's queue. */
  signal?: AbortSignal;
}

/** A client for one clean device. Grid keeps the device until `close`, or until it has long been idle. */
export interface GridDevice extends Atl {
  close(): Promise<void>;
}

/** Grid's own limit on the wait in its queue is the one that should apply. */
const queueLimitMs = 3_600_000;
const otherRequestMs = 120_000;

function gridUrl(address: string): URL {
  if (isHttpUrl(address)) return new URL(address);
  throw new AtlError("bad_request", "Grid's URL is not valid.", "Give one such as http://127.0.0.1:4444.");
}

function gridFailure(what: string, error: unknown): AtlError {
  const cause = shorten(tidy(withoutUrlPasswords(messageOf(error))), 500);
  return new AtlError("no_device", `Grid did not ${what}: ${cause}`, gridHint);
}

/** Waits for Selenium Grid to give a device on one of its ATL nodes. */
export async function connectToGrid(
  address: string,
  { labels = {}, ports, signal }: GridOptions = {},
): Promise<GridDevice> {
  const url = gridUrl(address);
  const { remote } = await import("webdriverio");
  const driver = await remote({
    ...webDriverAddress(url),
    headers: loginHeaders(url),
    capabilities: {
      ...capabilitiesWith(labels),
      [portsCapability]: ports,
      "wdio:enforceWebDriverClassic": true,
    } as WebdriverIO.Capabilities,
    logLevel: "silent",
    connectionRetryCount: 0,
    connectionRetryTimeout: queueLimitMs,
    transformRequest: (request) => ({
      ...request,
      signal: request.method === "POST" ? (signal ?? request.signal) : AbortSignal.timeout(otherRequestMs),
    }),
  }).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw gridFailure("give a device", error);
  });

  const close = (): Promise<void> =>
    driver.deleteSession().catch((error: unknown) => {
      throw gridFailure("take the device back", error);
    });
  const known = (driver.capabilities as Record<string, string[] | undefined>)[labelNamesCapability] ?? [];
  const missing = Object.keys(labels).find((name) => !known.includes(name));
  if (missing !== undefined) {
    await close();
    throw new AtlError(
      "no_device",
      `Grid offered a node with no label ${JSON.stringify(missing)}. It has: ${known.join(", ") || "none"}.`,
      "Check the name, and give every node a value for it with `atl grid-config --label`.",
    );
  }

  // Node's client throws on a stray % in a URL's login.
  const base = url.href.replace(/%(?![\da-f]{2})/gi, "%25").replace(/\/$/, "");
  const urlOf = (on: PortName): string => base + portPath(driver.sessionId, on);
  // The empty token keeps ATL_TOKEN, which is for the local ATL, from going to Grid.
  return { ...createClient({ url: urlOf("browser"), nativeUrl: urlOf("native"), token: "" }), close };
}
