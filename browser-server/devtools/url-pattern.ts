/** A page chooses its URLs, and each `*` multiplies the cost of a miss by their length. */
const maxMatchedLength = 2048;

export type UrlTest = (url: string) => boolean;

/**
 * A glob in which `*` matches any text and `{a,b}` either word. It may cover the whole URL or only
 * what follows the host, each with or without the query.
 */
export async function urlGlob(pattern: string): Promise<UrlTest> {
  const { default: picomatch } = await import("picomatch");
  // To picomatch a slash parts folders, with rules for dots and empty names that URLs do not have.
  const flatten = (text: string): string => text.replaceAll("/", "\u2215");
  const glob = flatten(pattern.replace(/\*+/g, "*")).replace(/[\\?()[\]|+!@^$"]/g, "\\$&");
  const matches = picomatch(glob, { dot: true, fastpaths: false, windows: false });
  return (url) => {
    const whole = url.slice(0, maxMatchedLength).replace(/#.*/, "");
    const forms = [whole, whole.replace(/^\w+:\/\/[^/]*/, "")];
    return forms.some((form) => matches(flatten(form)) || matches(flatten(form.replace(/\?.*/, ""))));
  };
}

export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A cheap regular expression that matches at least the URLs that the glob does. */
export function roughPattern(glob: string): string {
  const pieces = glob.split(/\*|\{.*\}/s);
  return (
    literalPattern(pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest))) ||
    "."
  );
}

/** A glob, or plain text that the URL must contain. */
export async function urlFilter(filter = ""): Promise<UrlTest> {
  return filter.includes("*") ? urlGlob(filter) : (url) => url.includes(filter);
}
