import { attribute, boxOf, listOf, styleOf } from "./builtins.ts";
import { childrenOf, isElement, isTag, isText, parentOf } from "./dom/tree.ts";
import { isSecure } from "./read/state.ts";
import { keyOf } from "./refs/registry.ts";

/** For code that is sent later: what only this script knows, and built-ins that the page has not replaced. */
export const lent = {
  keyOf,
  isSecure,
  childrenOf,
  parentOf,
  isElement,
  isTag,
  isText,
  attribute,
  boxOf,
  listOf,
  Map,
  styleOf,
};
