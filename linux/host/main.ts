/** Runs under gjs, and does what the inspector protocol cannot: tabs, profiles, dialogs and downloads. */
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Gtk from "gi://Gtk?version=3.0";
import WebKit from "gi://WebKit2?version=4.1";
import system from "system";
import type { HostMethod, HostParams, HostRequest, HostResult } from "../messages.ts";
import { decide, pages, type Page } from "./page.ts";
import { linesOf, listen, options, tell } from "./pipe.ts";
import { closeProfile, openPage, sandboxed } from "./profiles.ts";
import { sealInspector } from "./sockets.ts";

type Handlers = { [M in HostMethod]: (params: HostParams<M>) => HostResult<M> | Promise<HostResult<M>> };

function pageOf({ page }: { page: number }): Page {
  const found = pages.get(page);
  if (!found) throw new Error("the tab has closed");
  return found;
}

const handlers: Handlers = {
  openPage: ({ profile }) => openPage(profile),
  closePage: ({ page }) => pages.get(page)?.close(),
  closeProfile: ({ profile }) => closeProfile(profile),
  present: (params) => pageOf(params).window.present(),
  load: (params) => pageOf(params).view.load_uri(params.url),
  travel: (params) => pageOf(params).travel(params.steps),
  decide: ({ ticket, allow }) => decide(ticket, allow),
  revive: (params) => pageOf(params).revive(),
  answerDialog: (params) => pageOf(params).answerDialog(params.accept, params.text),
  expectDoubleClick: (params) => pageOf(params).window.expectDoubleClick(),
  dragMoves: (params) => pageOf(params).window.dragMoves,
  sealInspector,
};

async function serve({ id, method, params }: HostRequest): Promise<void> {
  try {
    tell({ id, result: await handlers[method](params as never) });
  } catch (error) {
    tell({ id, error: String(error) });
  }
}

function leave(): void {
  // A process that is stuck in a script would outlive its connection by ten seconds.
  for (const page of pages.values()) page.view.terminate_web_process();
  Gio.Subprocess.new(["rm", "-rf", options.scratchFolder], Gio.SubprocessFlags.STDERR_SILENCE);
  system.exit(0);
}

// Xvfb, which started alongside, writes its display number here once it is ready.
const [display] = linesOf(3).read_line_utf8(null);
if (display === null) system.exit(1);
GLib.setenv("DISPLAY", `:${display}`, true);
Gtk.init(null);
Object.assign(Gtk.Settings.get_default(), { gtk_double_click_time: 0, gtk_cursor_blink: false });

// The first WebKit object starts the inspector's server. While the server's variable is set, WebKit
// lets the sandbox of its web processes share this one's network.
new WebKit.Settings({});
GLib.unsetenv("WEBKIT_INSPECTOR_SERVER");

const version = [WebKit.get_major_version(), WebKit.get_minor_version(), WebKit.get_micro_version()];
tell({ event: "started", display: Number(display), version: version.join("."), sandboxed });
listen((line) => void serve(JSON.parse(line) as HostRequest), leave);
new GLib.MainLoop(null, false).run();
