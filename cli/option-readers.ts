import { AtlError } from "../core/errors.ts";
import { isHttpUrl } from "../core/urls.ts";
import type { Shard } from "../flows/find-flows.ts";
import { isVariableName } from "../flows/format/variables.ts";

/** Readers for options. None repeats what it was given, which may be a password. */

function badOption(message: string): AtlError {
  return new AtlError("bad_request", message, "See the command's --help.");
}

export function wholeNumber(flag: string, least: number, most: number): (word: string) => number {
  return (word) => {
    if (/^\d+$/.test(word) && Number(word) >= least && Number(word) <= most) return Number(word);
    throw badOption(`${flag} takes a whole number from ${least} to ${most}.`);
  };
}

export const portNumber = (flag: string): ((word: string) => number) => wholeNumber(flag, 0, 65_535);

export function domains(text: string, earlier: string[] = []): string[] {
  const urls = text
    .split(",")
    .map((domain) => `http://${domain.trim().replace(/^(?:\w+:\/\/)?(?:\*?\.)?/, "")}`);
  if (urls.every((url) => URL.canParse(url)))
    return [...earlier, ...urls.map((url) => new URL(url).hostname)];
  throw badOption("--allow-domain takes domains, such as example.com.");
}

export function pairs(
  flag: string,
): (word: string, earlier?: Record<string, string>) => Record<string, string> {
  return (word, earlier) => {
    const at = word.indexOf("=");
    const name = word.slice(0, at);
    if (at > 0 && isVariableName(name)) return { ...earlier, [name]: word.slice(at + 1) };
    throw badOption(`${flag} takes NAME=VALUE, with a name of letters, digits and _.`);
  };
}

export function httpUrl(flag: string): (word: string) => string {
  return (word) => {
    if (isHttpUrl(word)) return word;
    throw badOption(`${flag} takes a whole URL, with http:// or https://.`);
  };
}

export function shard(word: string): Shard {
  const [, index = 0, count = 0] = (/^(\d+)\/(\d+)$/.exec(word) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw badOption("--shard takes I/N, with I from 1 to N.");
}
