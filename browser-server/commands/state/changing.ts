import type { CallContext } from "../../../core/command.ts";
import { AtlError } from "../../../core/errors.ts";
import type { BrowserPort } from "../../port.ts";
import type { Skipped } from "../../state/cookie.ts";
import { keepLogin } from "../../state/tracking.ts";
import type { Session } from "../../tabs/session.ts";

export const manyOriginsTimeout = 120;

export const helperTabOnIos = { ios: "Safari briefly shows a blank helper tab." };

/** Changes cookies or storage. All of a session's tabs share them, so a lock on any one bars it. */
export async function changingState<T>(
  { port, address, deadline, agent }: CallContext<BrowserPort>,
  change: (session: Session) => Promise<T>,
): Promise<T> {
  const session = await port.session(address.session, deadline);
  session.checkLocks(agent);
  const result = await change(session);
  await keepLogin(session, deadline);
  return result;
}

export function notSet(skipped: Skipped[], details: object): AtlError {
  const causes = skipped.slice(0, 5).map(({ name, reason }) => `${JSON.stringify(name)} (${reason})`);
  const more = skipped.length > causes.length ? `, and ${skipped.length - causes.length} more` : "";
  return new AtlError(
    "value_rejected",
    `Not set: ${causes.join(", ")}${more}.`,
    "`skipped` has each with its cause.",
    {
      ...details,
      skipped,
    },
  );
}
