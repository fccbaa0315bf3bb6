import { AtlError } from "../errors.ts";
import { fold } from "./text.ts";

export function buttonNamed(name: string, buttons: string[]): string {
  const found = buttons.find((label) => fold(label) === fold(name));
  if (found !== undefined) return found;
  throw new AtlError(
    "not_found",
    `The dialog has no button named ${JSON.stringify(name)}.`,
    `It has: ${buttons.join(", ")}.`,
  );
}
