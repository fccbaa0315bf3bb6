import Gio from "gi://Gio";

const socketLevel = 1;
const isListening = 30;
const boundInterface = 62;
const tcpLevel = 6;
const noDelay = 1;
const noSuchInterface = 0x7fffffff;

/** A wrapper closes its descriptor when it is collected, and these are WebKit's. */
const borrowed: Gio.Socket[] = [];

/** This process's only TCP sockets are the inspector's. Wrapping any other would make it non-blocking. */
function tcpSockets(): Gio.Socket[] {
  const descriptors = Gio.File.new_for_path("/proc/self/fd").enumerate_children(
    "standard::name,xattr-sys::system.sockprotoname",
    Gio.FileQueryInfoFlags.NONE,
    null,
  );
  return [...descriptors]
    .filter((entry) => entry.get_attribute_string("xattr-sys::system.sockprotoname")?.startsWith("TCP"))
    .map((entry) => Gio.Socket.new_from_fd(Number(entry.get_name())));
}

/**
 * Call once ATL has connected. Nagle's algorithm would add 44 ms to every command, and the port has
 * no authentication: tying it to an interface that does not exist turns all later callers away.
 */
export function sealInspector(): boolean {
  borrowed.push(...tcpSockets());
  for (const socket of borrowed) socket.set_option(tcpLevel, noDelay, 1);
  const listener = borrowed.find((socket) => socket.get_option(socketLevel, isListening)[1] === 1);
  try {
    listener?.set_option(socketLevel, boundInterface, noSuchInterface);
    return listener !== undefined;
  } catch {
    return false;
  }
}
