/** Runs callers' scripts. Under a strict CSP, `eval` works only during the inspector's own call. */
import { shorten } from "../../core/screen/text.ts";
import { globalEval, isArray, listOf, navigationApi } from "./builtins.ts";
import { Failure } from "./failure.ts";
import { lent } from "./lent.ts";
import type { Evaluated, Eventually } from "./protocol.ts";
import { mention } from "./read/describe.ts";
import { standingVersion } from "./read/freshness.ts";
import { elementOf } from "./refs/registry.ts";
import { isQuiet } from "./settle/action.ts";

const maxDepth = 64;

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === "function";

/** A value as JSON can carry it. */
function portable(value: unknown, outer: unknown[]): unknown {
  if (typeof value === "bigint" || typeof value === "symbol" || typeof value === "function")
    return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value !== "object" || value === null) return value ?? null;
  if (outer.includes(value) || outer.length > maxDepth) return "[circular]";
  if (value === window || value instanceof Document) return Object.prototype.toString.call(value);
  if (value instanceof Node) return value instanceof Element ? mention(value) : value.textContent;
  if (value instanceof Error || value instanceof RegExp) return String(value);
  const inner = (item: unknown): unknown => portable(item, [...outer, value]);
  if (isArray(value) || Symbol.iterator in value) return listOf(value as Iterable<unknown>, inner);
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === "function" && !("toJSON" in Object.prototype)) return inner(toJSON.call(value));
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([name, item]) => [name, inner(item)]));
}

function compiles(source: string): boolean {
  try {
    globalEval(`()=>{${source}\n}`);
    return true;
  } catch {
    return false;
  }
}

/** The first reading of the script that compiles; each is checked without being run. */
function runnable(script: string): string {
  const expression = script.trimEnd().replace(/;+$/, "");
  if (compiles(`(${expression}\n)`) && !/\bawait\b/.test(script)) return `(${expression}\n)`;
  const awaited = `(async()=>(${expression}\n))()`;
  if (compiles(awaited)) return awaited;
  try {
    // Outside a function, `return` and `await` do not compile. The throw comes before anything runs.
    globalEval(`throw 0;{${script}\n}`);
  } catch (error) {
    if (error === 0) return `{${script}\n}`;
    // A mistake in the script is reported in its own terms, and not as one in a wrapper.
    if (!/\b(?:return|await)\b/.test(script)) return script;
  }
  const [, lead = "", last = ""] = /^([^]*[;\n])([^;\n]+)$/.exec(expression) ?? [];
  const returning = `(async()=>{${lead}\nreturn (${last}\n)})()`;
  const endsWithValue = /;\s*$/.test(lead) || /^\s*[\w$]/.test(last);
  return last && endsWithValue && compiles(returning) ? returning : `(async()=>{${script}\n})()`;
}

function thrown(error: unknown): Failure {
  const words = error instanceof Error ? `${error.name}: ${error.message}` : String(error);
  return new Failure(
    "script_error",
    `The script threw ${shorten(words, 2000)}`,
    "Check the script against the page.",
  );
}

export function evaluate(script: string): Eventually<Evaluated> {
  const finish = (result: unknown): Evaluated => {
    const value = portable(result, []);
    const quiet = isQuiet() && (!navigationApi || "so far");
    return { value, quiet, standing: quiet === true ? standingVersion() : undefined };
  };
  // Not a function that the script only mentions or assigns.
  const start = script.replace(/^(?:\s|\/\/.*|\/\*[^]*?\*\/)+/, "");
  const call = (value: unknown): unknown => {
    const isScript = typeof value === "function" && /^[\s(]*$/.test(start.split(String(value))[0] ?? "");
    return isScript ? (value as () => unknown)() : value;
  };
  const later = async (pending: PromiseLike<unknown>, mayBeFunction: boolean): Promise<Evaluated> => {
    try {
      const value = await pending;
      return finish(mayBeFunction ? await call(value) : value);
    } catch (error) {
      throw thrown(error);
    }
  };
  try {
    const result: unknown = globalEval(runnable(script));
    const value = call(result);
    return isThenable(value) ? later(value, value === result) : finish(value);
  } catch (error) {
    throw thrown(error);
  }
}

export function applyTo(key: string | null, source: string, argument: unknown): unknown {
  const element = key === null ? document.documentElement : elementOf(key);
  return (globalEval(`(${source}\n)`) as (...args: unknown[]) => unknown)(element, argument, lent);
}
