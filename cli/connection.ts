import { createClient, type Atl } from "../client/index.ts";
import { answers, startInBackground } from "./background.ts";
import { locate } from "./locate.ts";

/** A client for the ATL that the environment points at, which is started if it is local and not running. */
export async function connect(): Promise<Atl> {
  const located = locate();
  if (located.localPort && !(await answers(located.browser))) await startInBackground(located);
  return createClient(locate().options);
}
