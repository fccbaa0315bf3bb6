import { mask } from "../../../core/screen/text.ts";
import { attribute } from "../builtins.ts";
import { isSecure } from "../read/state.ts";

/** The document as HTML. Frameworks copy what is typed into a field's `value` attribute, passwords too. */
export function html(): string {
  let markup = document.documentElement.outerHTML.replace(/<atl-marks[^>]*><\/atl-marks>/, "");
  for (const input of document.querySelectorAll("input[value]")) {
    if (!isSecure(input)) continue;
    const masked = input.outerHTML.replace(
      / value="[^"]*"/,
      ` value="${mask(attribute(input, "value")?.length ?? 0)}"`,
    );
    markup = markup.replaceAll(input.outerHTML, () => masked);
  }
  return (document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "") + markup;
}
