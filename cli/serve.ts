import { listen } from "../core/http/listener.ts";
import { atlHome } from "../core/server-record.ts";
import type { Settings } from "../core/settings.ts";
import { startBackends } from "./backends.ts";
import type { ServeOptions } from "./serve-options.ts";
import type { RunningServers } from "./servers.ts";

/** Starts both servers in this process, with no signal handlers and no printing. */
export async function serve(options: ServeOptions): Promise<RunningServers> {
  const settings: Settings = {
    home: atlHome(),
    input: options.input,
    allowedSchemes: options.allowScheme ?? [],
    allowedDomains: options.allowDomain ?? [],
    approveScripts: options.approveScripts ?? false,
    searchUrl: options.searchUrl,
  };
  const opened: { close(): Promise<void> }[] = [];
  try {
    const browser = await listen(options.host, options.port);
    opened.push(browser);
    const native = await listen(options.host, options.nativePort);
    opened.push(native);
    // The devices start in other processes while this one loads the commands.
    const backends = await startBackends(options, settings);
    opened.push(backends.browser, backends.native);
    const { runServers } = await import("./servers.ts");
    return await runServers({ options, settings, backends, listeners: { browser, native } });
  } catch (error) {
    await Promise.allSettled(opened.map((part) => part.close()));
    throw error;
  }
}
