import { AtlError } from "../errors.ts";
import { limits } from "../limits.ts";

const [quote, backslash, comma, openArray, closeArray, openObject, closeObject] = Buffer.from('"\\,[]{}');

/** Runs before parsing, which would spend far more memory on such a body than its size suggests. */
function refuseBloat(json: Buffer): void {
  let depth = 0;
  let values = 0;
  let inString = false;
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (byte === quote) inString = !inString;
    else if (inString) index += byte === backslash ? 1 : 0;
    else if (byte === comma) values++;
    else if (byte === openArray || byte === openObject) depth++;
    else if (byte === closeArray || byte === closeObject) depth--;
    if (depth > limits.jsonDepth || values > limits.jsonValues) {
      throw new AtlError(
        "bad_request",
        `The body nests more than ${limits.jsonDepth} deep, or has more than ${limits.jsonValues} values.`,
        "Send less at a time.",
      );
    }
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
