import type { ScreenNode } from "../../../core/screen/model.ts";
import { attribute, bodyOf, childNodesOf, parentElementOf } from "../builtins.ts";
import { isElement } from "../dom/tree.ts";

/** Writes a CSS selector for each element. It remembers ancestors, so make one for each reading. */
export class Markup {
  readonly #selectors = new Map<Element, string>();
  readonly #positions = new Map<Element, number>();

  of(element: Element): NonNullable<ScreenNode["markup"]> {
    const type = (element as Partial<HTMLInputElement>).type;
    return {
      selector: this.#selector(element),
      tagName: element.localName,
      type: typeof type === "string" ? type : "",
    };
  }

  #selector(element: Element): string {
    const selector = this.#selectors.get(element) ?? this.#compose(element);
    this.#selectors.set(element, selector);
    return selector;
  }

  #compose(element: Element): string {
    const root = element.getRootNode() as Document | ShadowRoot;
    const host = root === document ? "" : `${this.#selector((root as ShadowRoot).host)} >>> `;
    const id = attribute(element, "id");
    if (id && root.getElementById(id) === element) return `${host}#${CSS.escape(id)}`;
    const tag = CSS.escape(element.localName);
    if (element === bodyOf(document) || element === document.documentElement) return tag;
    const parent = parentElementOf(element);
    const step = `${tag}:nth-child(${this.#position(element)})`;
    return `${parent ? this.#selector(parent) : `${host}:host`} > ${step}`;
  }

  #position(element: Element): number {
    if (!this.#positions.has(element)) {
      let position = 0;
      const siblings = element.parentNode ? childNodesOf(element.parentNode) : [];
      for (const sibling of siblings) if (isElement(sibling)) this.#positions.set(sibling, ++position);
    }
    return this.#positions.get(element) ?? 1;
  }
}
