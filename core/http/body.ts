import { AtlError } from "../errors.ts";
import { limits } from "../limits.ts";

const [quote, backslash, comma, colon, openArray, closeArray, openObject, closeObject] =
  Buffer.from('"\\,:[]{}');

function bloated(how: string): AtlError {
  return new AtlError("bad_request", `The body ${how}.`, "Send less at a time.");
}

/** Runs before parsing and validation, which would spend far more on such a body than its size suggests. */
function refuseBloat(json: Buffer): void {
  const keysOfOuterValues: number[] = [];
  let keys = 0;
  let values = 0;
  let inString = false;
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (byte === quote) inString = !inString;
    else if (inString) index += byte === backslash ? 1 : 0;
    else if (byte === comma) values++;
    else if (byte === colon && ++keys > limits.jsonKeys)
      throw bloated(`has an object with more than ${limits.jsonKeys} keys`);
    else if (byte === closeArray || byte === closeObject) keys = keysOfOuterValues.pop() ?? 0;
    else if (byte === openArray || byte === openObject) {
      if (keysOfOuterValues.push(keys) > limits.jsonDepth)
        throw bloated(`nests more than ${limits.jsonDepth} deep`);
      keys = 0;
      values++;
    }
    if (values > limits.jsonValues) throw bloated(`has more than ${limits.jsonValues} values`);
  }
}

export function parseBody(body: Buffer): unknown {
  refuseBloat(body);
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    // The parser's own message quotes the body, which may hold a password.
    const position = / at position \d+/.exec(String(error))?.[0] ?? "";
    throw new AtlError(
      "bad_request",
      `The body is not valid JSON${position}.`,
      'Send {"method":"NAME","params":{...}}.',
    );
  }
}
