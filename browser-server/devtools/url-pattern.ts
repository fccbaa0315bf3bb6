import { AtlError } from "../../core/errors.ts";
import { appearInOrder } from "../../core/screen/text.ts";
import { withoutFragment } from "../../core/fragments.ts";

const maxAlternatives = 64;

export type UrlTest = (url: string) => boolean;

/** One pattern for each choice of words in braces. */
function alternativesOf(pattern: string): string[] {
  return pattern.split(/\{([^{},]*,[^{}]*)\}/).reduce(
    (starts, piece, index) => {
      const words = index % 2 === 0 ? [piece] : piece.split(",");
      if (starts.length * words.length > maxAlternatives) {
        const message = `The pattern's braces make more than ${maxAlternatives} alternatives.`;
        throw new AtlError("too_large", message, "Use `*`, or several patterns.");
      }
      return starts.flatMap((start) => words.map((word) => start + word));
    },
    [""],
  );
}

/** Glob libraries compile to regular expressions, which a page's long URL can keep busy for hours. */
function starTest(pattern: string): UrlTest {
  const [first = "", ...middle] = pattern.split(/\*+/);
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) =>
    text.length >= first.length + last.length &&
    text.startsWith(first) &&
    text.endsWith(last) &&
    appearInOrder(middle, text.slice(first.length, text.length - last.length));
}

/**
 * A glob in which `*` matches any text and `{a,b}` either word. It may cover the whole URL or only
 * what follows the host, each with or without the query.
 */
export function urlGlob(pattern: string): UrlTest {
  const tests = alternativesOf(pattern).map(starTest);
  return (url) => {
    const whole = withoutFragment(url);
    const forms = [whole, whole.replace(/^\w+:\/\/[^/]*/, "")].flatMap((form) => [
      form,
      form.replace(/\?.*/, ""),
    ]);
    return forms.some((form) => tests.some((test) => test(form)));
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
export function urlFilter(filter = ""): UrlTest {
  return filter.includes("*") ? urlGlob(filter) : (url) => url.includes(filter);
}
