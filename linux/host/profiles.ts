import Gio from "gi://Gio";
import WebKit from "gi://WebKit2?version=4.1";
import { save } from "./downloads.ts";
import { pages } from "./page.ts";

/** WebKit aborts if its sandbox cannot start, as in many containers, so this tries the same namespaces first. */
function canSandbox(): boolean {
  const command = "bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev true".split(" ");
  try {
    const trial = Gio.Subprocess.new(command, Gio.SubprocessFlags.STDERR_SILENCE);
    trial.wait(null);
    return trial.get_successful();
  } catch {
    return false;
  }
}

export const sandboxed = canSandbox();

const contexts = new Map<number, WebKit.WebContext>();

/** Each profile has cookies and storage of its own, in memory only. */
export function contextOf(profile: number): WebKit.WebContext {
  const known = contexts.get(profile);
  if (known) return known;
  const context = new WebKit.WebContext({
    website_data_manager: WebKit.WebsiteDataManager.new_ephemeral(),
    process_swap_on_cross_site_navigation_enabled: true,
  });
  context.set_sandbox_enabled(sandboxed);
  context.connect("download-started", (_context, download) => {
    const view = download.get_web_view();
    save(download, [...pages.values()].find((page) => page.view === view)?.id ?? 0);
  });
  contexts.set(profile, context);
  return context;
}

export function closeProfile(profile: number): void {
  for (const page of pages.values()) if (page.profile === profile) page.close();
  contexts.delete(profile);
}
