import { AtlError } from "../../core/errors.ts";
import { fold } from "../../core/screen/text.ts";

const refusal = /^(?:cancel|dismiss|decline|deny|no|no,? thanks|not now|don't allow|ask app not to track)$/;
/** The runner lists these among an alert's buttons, but they leave it open. */
const accessory = /^(?:clear text$|precise: )/;

interface Alert {
  buttons: string[];
  /** Asked only where the labels do not decide. */
  isSheet(): Promise<boolean>;
}

/**
 * The button that accepts or dismisses. The runner's own choice goes by position, and iOS puts the refusal
 * last once buttons are stacked: it would accept a location prompt with "Don't Allow".
 */
export async function buttonTo(accept: boolean, alert: Alert): Promise<string | undefined> {
  const candidates = alert.buttons.filter((label) => !accessory.test(fold(label)));
  const refusals = candidates.filter((label) => refusal.test(fold(label)));
  const others = candidates.filter((label) => !refusals.includes(label));
  const [only, rival] = accept && others.length > 0 ? others : refusals;
  if (only !== undefined && rival === undefined) return only;
  if (refusals.length === 0 && others.length <= 2 && !(await alert.isSheet()))
    return others.at(accept ? -1 : 0);
  throw new AtlError(
    "ambiguous",
    `No one button ${accept ? "accepts" : "dismisses"} this dialog. It has: ${candidates.join(", ")}.`,
    "Name one as `button`.",
    { candidates },
  );
}
