import type { lent } from "../../page/lent.ts";

/** A parameter of the function that the server wraps around this bundle. */
declare const atlLent: typeof lent;

export const { keyOf, isSecure, childrenOf, parentOf, isElement, isTag, isText } = atlLent;
export const { attribute, boxOf, listOf, Map, styleOf } = atlLent;
