/** The little of gjs, GLib and GTK that the host uses. */

declare const ARGV: string[];

declare class TextDecoder {
  decode(bytes: Uint8Array): string;
}

declare interface Signals<Handlers> {
  connect<Name extends keyof Handlers>(
    name: Name,
    handler: Handlers[Name] extends (...values: infer Values) => infer Result
      ? (source: unknown, ...values: Values) => Result
      : never,
  ): number;
}

declare module "system" {
  const system: { exit(status: number): never; gc(): void };
  export default system;
}

declare module "gi://GLib" {
  namespace GLib {
    const PRIORITY_DEFAULT: number;
    const PRIORITY_DEFAULT_IDLE: number;
    const SOURCE_REMOVE: boolean;
    const FileTest: { EXISTS: number };
    class MainLoop {
      constructor(context: null, running: boolean);
      run(): void;
    }
    function idle_add(priority: number, work: () => boolean): number;
    function timeout_add(priority: number, ms: number, work: () => boolean): number;
    function file_get_contents(path: string): [boolean, Uint8Array];
    function setenv(name: string, value: string, overwrite: boolean): void;
    function unsetenv(name: string): void;
    function mkdir_with_parents(path: string, mode: number): number;
    function file_test(path: string, test: number): boolean;
    function filename_to_uri(path: string, host: null): string;
  }
  export default GLib;
}

declare module "gi://Gio" {
  namespace Gio {
    const SubprocessFlags: { STDERR_SILENCE: number };
    const FileQueryInfoFlags: { NONE: number };
    class UnixInputStream {
      constructor(properties: { fd: number });
    }
    class UnixOutputStream {
      constructor(properties: { fd: number });
      write_all(text: string, cancellable: null): void;
    }
    class DataInputStream {
      constructor(properties: { base_stream: UnixInputStream });
      read_line_utf8(cancellable: null): [string | null];
      read_line_async(priority: number, cancellable: null, done: (_: unknown, result: object) => void): void;
      read_line_finish_utf8(result: object): [string | null];
    }
    class Subprocess {
      static new: (command: string[], flags: number) => Subprocess;
      wait(cancellable: null): void;
      get_successful(): boolean;
    }
    class File {
      static new_for_path(path: string): File;
      enumerate_children(attributes: string, flags: number, cancellable: null): Iterable<FileInfo>;
    }
    class FileInfo {
      get_name(): string;
      get_attribute_string(name: string): string | null;
    }
    class Socket {
      static new_from_fd(fd: number): Socket;
      get_option(level: number, name: number): [boolean, number];
      set_option(level: number, name: number, value: number): void;
    }
  }
  export default Gio;
}

declare module "gi://Gtk?version=3.0" {
  namespace Gtk {
    interface WidgetSignals {
      destroy(): void;
      event(event: { get_event_type(): number }): boolean;
      "grab-notify"(): void;
      "button-press-event"(): boolean;
    }
    class Widget {
      has_tooltip: boolean;
      hide(): void;
      grab_focus(): void;
      destroy(): void;
    }
    class Popover extends Widget {}
    class Window extends Widget {
      constructor(properties: { decorated: boolean; default_width: number; default_height: number });
      connect: Signals<WidgetSignals & { "notify::is-active"(): void }>["connect"];
      readonly is_active: boolean;
      add(child: Widget): void;
      move(x: number, y: number): void;
      show_all(): void;
      get_window(): { focus(time: 0): void };
      get_display(): { sync(): void };
    }
    class Settings {
      static get_default(): Settings;
      gtk_double_click_time: number;
      gtk_cursor_blink: boolean;
    }
    function init(argv: null): void;
    function grab_get_current(): Widget | null;
  }
  export default Gtk;
}

declare module "gi://Gdk?version=3.0" {
  const Gdk: {
    EventType: Record<"FOCUS_CHANGE" | "WINDOW_STATE" | "LEAVE_NOTIFY" | "BUTTON_RELEASE", number>;
  };
  export default Gdk;
}
