import { createClient, type Atl } from "../client/index.ts";
import { startIfAbsent } from "./background.ts";
import { locate } from "./locate.ts";

/** A client for the ATL that the environment points at, which is started if it is local and not running. */
export async function connect(): Promise<Atl> {
  await startIfAbsent(locate());
  return createClient(locate().options);
}
