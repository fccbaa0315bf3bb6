import Gio from "gi://Gio";
import GLib from "gi://GLib";
import WebKit from "gi://WebKit2?version=4.1";
import { save } from "./downloads.ts";
import { Page, pages } from "./page.ts";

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
function contextOf(profile: number): WebKit.WebContext {
  const known = contexts.get(profile);
  if (known) return known;
  const context = new WebKit.WebContext({
    website_data_manager: WebKit.WebsiteDataManager.new_ephemeral(),
    process_swap_on_cross_site_navigation_enabled: true,
  });
  context.set_sandbox_enabled(sandboxed);
  // With no locale set, pages would be told "C", which is no language and makes `Intl` throw.
  context.set_preferred_languages(["en-US", "en"]);
  // The default keeps an idle process for each of the last thirty sites.
  context.set_cache_model(WebKit.CacheModel.DOCUMENT_BROWSER);
  context.connect("download-started", (_context, download) => {
    const view = download.get_web_view();
    save(download, [...pages.values()].find((page) => page.view === view)?.takeDownload() ?? 0);
  });
  contexts.set(profile, context);
  return context;
}

function procFile(path: string): string {
  try {
    return new TextDecoder().decode(GLib.file_get_contents(`/proc/${path}`)[1]);
  } catch {
    return "";
  }
}

function networkPids(): number[] {
  const children = procFile("thread-self/children").split(" ").map(Number);
  return children.filter((pid) => procFile(`${pid}/comm`).startsWith("WebKitNetwork"));
}

export function openPage(profile: number): { page: number; networkPid?: number } {
  const before = networkPids();
  const { id } = new Page(profile, contextOf(profile));
  return { page: id, networkPid: networkPids().find((pid) => !before.includes(pid)) };
}

export function closeProfile(profile: number): void {
  for (const page of pages.values()) if (page.profile === profile) page.close();
  contexts.delete(profile);
}
