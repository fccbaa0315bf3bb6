import type { PortName } from "../core/envelope.ts";

/** What a client asks Grid for, and what an ATL node says that it offers. */
export const browserName = "atl";

/** The ports that a session will use; both when left out. */
export const portsCapability = "atl:ports-used";

/** The names of a node's labels, which Grid returns with a session. It ignores a label that a node lacks. */
export const labelNamesCapability = "atl:label-names";

export const gridHint = "See Grid's nodes and queue on its /ui page.";

export const statusPath = "/grid/status";

/** Seconds without a command after which Grid ends a session. It is also the longest that a command may take. */
export const sessionTimeoutSeconds = 600;

/** Under this path a session has the `/command` and `/status` of a port. */
export function portPath(sessionId: string, on: PortName): string {
  return `/session/${sessionId}/atl/${on}`;
}

/** Grid matches a node's extension capabilities with those that a client asks for. */
export function capabilitiesWith(labels: Record<string, string>): Record<string, string> {
  const extensions = Object.entries(labels).map(([name, value]) => [`atl:${name}`, value] as const);
  return { browserName, ...Object.fromEntries(extensions) };
}
