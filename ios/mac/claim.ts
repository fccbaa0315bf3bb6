import { createHash } from "node:crypto";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer } from "node:net";

/** Gives a claim up. */
export type Release = () => void;

/**
 * A claim is a listening socket, so it ends with its process, however that ends.
 * Simulators belong to the user, not to one ATL_HOME or TMPDIR, hence the fixed folder.
 */
function socketPath(thing: string): string {
  const key = createHash("sha256").update(`${process.getuid?.()} ${thing}`).digest("hex").slice(0, 24);
  return `/tmp/atl-${key}.sock`;
}

export async function isClaimed(thing: string): Promise<boolean> {
  const socket = connect(socketPath(thing));
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function listen(thing: string): Promise<Release | undefined> {
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(socketPath(thing)), "listening");
    return () => void server.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return undefined;
    throw error;
  }
}

/** Reserves something among this user's ATL processes. Gives `undefined` if another has it. */
export async function claim(thing: string): Promise<Release | undefined> {
  const release = await listen(thing);
  if (release || (await isClaimed(thing))) return release;
  await rm(socketPath(thing), { force: true });
  return listen(thing);
}
