import { AtlError } from "../../core/errors.ts";
import type { Evaluated, ParamsOf } from "./protocol.ts";
import type { Target } from "./target.ts";

function thrownBy({ result }: Evaluated): AtlError {
  const { description, value } = result;
  const words = description ?? (typeof value === "string" ? value : JSON.stringify(value));
  return new AtlError("script_error", `The script threw ${words}`, "Check the script against the page.");
}

/** The JSON value of an expression, awaited: one round trip for a primitive, and two for all else. */
export async function evaluateOn(
  target: Target,
  params: ParamsOf<"Runtime.evaluate">,
  onBegun?: () => void,
): Promise<unknown> {
  let outcome = await target.send("Runtime.evaluate", params);
  onBegun?.();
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
