import { AtlError } from "../../core/errors.ts";
import type { Evaluated, ParamsOf } from "./protocol.ts";
import type { Target } from "./target.ts";

function thrownBy({ result }: Evaluated): AtlError {
  const { description, value } = result;
  const words = description ?? (typeof value === "string" ? value : JSON.stringify(value));
  return new AtlError("script_error", `The script threw ${words}`, "Check the script against the page.");
}

/** A promise or an object comes as a handle, and its value takes another round trip. */
async function valueOf(target: Target, outcome: Evaluated): Promise<unknown> {
  const { objectId, className } = outcome.result;
  if (objectId !== undefined) {
    const value = outcome.wasThrown
      ? outcome
      : className === "Promise"
        ? target.send("Runtime.awaitPromise", { promiseObjectId: objectId, returnByValue: true })
        : target.send("Runtime.callFunctionOn", {
            objectId,
            functionDeclaration: "function () { return this; }",
            returnByValue: true,
          });
    target.post("Runtime.releaseObject", { objectId });
    outcome = await value;
  }
  if (outcome.wasThrown) throw thrownBy(outcome);
  return outcome.result.value;
}

/** The JSON value of an expression, awaited. */
export async function evaluateOn(
  target: Target,
  params: ParamsOf<"Runtime.evaluate">,
  onBegun?: () => void,
): Promise<unknown> {
  const outcome = await target.send("Runtime.evaluate", params);
  onBegun?.();
  return valueOf(target, outcome);
}

/**
 * The same, in the document that an object belongs to. Only this command can await a promise in the same
 * round trip; a WebKit that is too old for that passes the parameter over, and gives the promise.
 */
export async function awaitBeside(target: Target, objectId: string, expression: string): Promise<unknown> {
  const functionDeclaration = `() => (${expression})`;
  const params = { objectId, functionDeclaration, awaitPromise: true };
  return valueOf(target, await target.send("Runtime.callFunctionOn", params));
}
