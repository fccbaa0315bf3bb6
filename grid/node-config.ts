import { capabilitiesWith, labelNamesCapability, sessionTimeoutSeconds, statusPath } from "./protocol.ts";

export interface NodeOptions {
  /** The browser port of the ATL on the node's machine. */
  url: string;
  hub?: string;
  host?: string;
  port: number;
  slots: number;
  labels: Record<string, string>;
}

/** The TOML for `selenium-server node --config`. JSON's strings and numbers are valid TOML. */
export function nodeConfig({ url, hub, host, port, slots, labels }: NodeOptions): string {
  const offered = { ...capabilitiesWith(labels), [labelNamesCapability]: Object.keys(labels) };
  const sections = {
    server: { host, port },
    node: {
      hub,
      "detect-drivers": false,
      "selenium-manager": false,
      "max-sessions": slots,
      "override-max-sessions": true,
      "session-timeout": sessionTimeoutSeconds,
    },
    relay: {
      url,
      "status-endpoint": statusPath,
      "protocol-version": "HTTP/1.1",
      configs: [String(slots), JSON.stringify(offered)],
    },
    logging: { tracing: false },
  };
  return Object.entries(sections)
    .map(([section, settings]) => {
      const given = Object.entries(settings).filter(([, value]) => value !== undefined);
      return [`[${section}]`, ...given.map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join("\n");
    })
    .join("\n\n");
}
