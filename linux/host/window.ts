import Gdk from "gi://Gdk?version=3.0";
import GLib from "gi://GLib";
import Gtk from "gi://Gtk?version=3.0";
import type WebKit from "gi://WebKit2?version=4.1";
import { screenSize } from "../messages.ts";

const { FOCUS_CHANGE, WINDOW_STATE, LEAVE_NOTIFY, BUTTON_RELEASE } = Gdk.EventType;
const doubleClickMs = 10_000;

/** A date field's popover has no signal to refuse it, and would eat the next click in any tab. */
function hidePopover(): void {
  GLib.idle_add(GLib.PRIORITY_DEFAULT_IDLE, () => {
    const grabbing = Gtk.grab_get_current();
    if (grabbing instanceof Gtk.Popover) grabbing.hide();
    return GLib.SOURCE_REMOVE;
  });
}

/** Each of these native windows would take input that is meant for the page. */
function refuseNativePopups(view: WebKit.WebView): void {
  view.connect("show-option-menu", (_view, menu) => (menu.close(), true));
  view.connect("run-file-chooser", (_view, request) => (request.cancel(), true));
  view.connect("run-color-chooser", (_view, request) => (request.finish(), true));
  view.connect("authenticate", (_view, request) => (request.authenticate(null), true));
  view.connect("context-menu", () => true);
  view.connect("notify::has-tooltip", () => void (view.has_tooltip &&= false));
  view.connect("print", () => true);
  view.connect("grab-notify", hidePopover);
}

/** A phone-sized window. All are stacked on one screen, and each believes that it has the focus. */
export class PageWindow {
  /** Null when no native drag is under way. */
  dragMoves: number | null = null;
  readonly #window = new Gtk.Window({
    decorated: false,
    default_width: screenSize.width,
    default_height: screenSize.height,
  });
  readonly #activated: Promise<void>;
  #clicksToPair = 0;

  constructor(view: WebKit.WebView) {
    const window = this.#window;
    this.#activated = new Promise((resolve) => {
      window.connect("notify::is-active", () => resolve());
      // ATL takes a request with no answer for a stuck host.
      window.connect("destroy", () => resolve());
    });
    window.connect("event", (_window, event) => {
      return window.is_active && [FOCUS_CHANGE, WINDOW_STATE].includes(event.get_event_type());
    });
    window.connect("grab-notify", hidePopover);
    view.connect("event", (_view, event) => {
      if (event.get_event_type() === BUTTON_RELEASE) this.#clicked();
      return event.get_event_type() === LEAVE_NOTIFY;
    });
    view.connect("drag-begin", () => void (this.dragMoves = 0));
    view.connect("drag-end", () => void (this.dragMoves = null));
    view.connect("drag-motion", () => (this.dragMoves !== null && this.dragMoves++, false));
    refuseNativePopups(view);
    window.add(view);
    // Beside the screen, so that it cannot come between another tab and its click.
    window.move(screenSize.width, 0);
    window.show_all();
    view.grab_focus();
  }

  present(): Promise<void> {
    this.#window.move(0, 0);
    this.#window.get_window().focus(0);
    this.#window.get_display().sync();
    return this.#activated;
  }

  expectDoubleClick(): void {
    this.#clicksToPair = 2;
  }

  destroy(): void {
    this.#window.destroy();
  }

  #clicked(): void {
    if (this.#clicksToPair === 0) return;
    Gtk.Settings.get_default().gtk_double_click_time = --this.#clicksToPair === 1 ? doubleClickMs : 0;
  }
}
