import { fold, shorten } from "../../../core/screen/text.ts";
import { apply, dispatch, listOf, matches } from "../builtins.ts";
import { isTag } from "../dom/tree.ts";
import { selectBehind } from "../dom/widgets.ts";
import { Failure } from "../failure.ts";
import { labelOfOption } from "../read/state.ts";
import { elementOf } from "../refs/registry.ts";

const listedOptions = 20;

export function announceValue(field: Element): void {
  dispatch(field, new Event("input", { bubbles: true, composed: true }));
  dispatch(field, new Event("change", { bubbles: true }));
}

// React replaces `value` on the element, and ignores an `input` event after a write through that.
// oxlint-disable-next-line unbound-method -- it is applied to a field.
const writeValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set as (
  value: string,
) => void;

export function setValue(field: Element, value: string): void {
  apply(writeValue, field, [value]);
  announceValue(field);
}

function optionFor(options: HTMLOptionElement[], choice: string): HTMLOptionElement | undefined {
  const wanted = fold(choice);
  const partly = options.filter((option) => wanted && fold(labelOfOption(option)).startsWith(wanted));
  return (
    options.find((option) => labelOfOption(option) === choice) ??
    options.find((option) => option.value === choice) ??
    options.find((option) => fold(labelOfOption(option)) === wanted) ??
    (partly.length === 1 ? partly[0] : undefined)
  );
}

/** Gives the labels chosen; null where there is no `select` with these choices to set. */
export function chooseIn(element: Element, choices: string[]): string | null {
  const select = selectBehind(element);
  if (!select) return null;
  const options = listOf(select.options);
  const chosen: HTMLOptionElement[] = [];
  for (const choice of choices) {
    const option = optionFor(options, choice);
    // A custom list may fetch its options as it is typed into.
    if (!option && select !== element && options.length <= 1) return null;
    if (!option) {
      const labels = options.slice(0, listedOptions).map((it) => shorten(labelOfOption(it), 60));
      const more = options.length > listedOptions ? ", …" : ".";
      throw new Failure(
        "not_found",
        `has no option "${shorten(choice, 100)}"`,
        `It has: ${labels.join(", ")}${more}`,
      );
    }
    if (matches(option, ":disabled")) {
      throw new Failure(
        "not_actionable",
        `has its option "${labelOfOption(option)}" disabled`,
        "Choose another.",
      );
    }
    chosen.push(option);
  }
  if (chosen.length !== 1 && !select.multiple)
    throw new Failure("bad_request", "takes one choice", "Give one value.");
  if (select.multiple) for (const option of options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  announceValue(select);
  return options
    .filter((option) => chosen.includes(option))
    .map(labelOfOption)
    .join(", ");
}

export function choose(key: string, choices: string[]): string | null {
  const element = elementOf(key);
  if (!isTag(element, "input") || !element.list) return chooseIn(element, choices);
  // Its list only makes suggestions.
  const [choice = ""] = choices;
  const value = optionFor(listOf(element.list.options), choice)?.value ?? choice;
  setValue(element, value);
  return value;
}
