/** The part of a URL after `#`. It also runs inside pages. */

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, "");
}

/** Whether going to a URL only moves to a fragment of the document at `from`. */
export function staysInDocument(to: string, from: string): boolean {
  return to.includes("#") && withoutFragment(to) === withoutFragment(from);
}
