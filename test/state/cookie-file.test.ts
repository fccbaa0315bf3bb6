import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCookieFile } from "../../browser-server/state/cookie-file.ts";
import { formatState, parseState } from "../../browser-server/state/state-file.ts";
import { AtlError } from "../../core/errors.ts";
import { seeded } from "../support/seeded.ts";

const runs = seeded(6, 200);
const year2100 = 4_102_444_800;

const anyCookie = fc.record(
  {
    name: fc.stringMatching(/^[a-z#][\w.-]{0,10}$/),
    value: fc.stringMatching(/^[\w=%"/+#,é-]{0,20}$/),
    domain: fc
      .tuple(fc.constantFrom("", "."), fc.constantFrom("a.test", "www.b.test"))
      .map((parts) => parts.join("")),
    path: fc.constantFrom("/", "/app", "/a/b/"),
    expires: fc.oneof(fc.constant(-1), fc.integer({ min: year2100, max: year2100 * 2 })),
    httpOnly: fc.boolean(),
    secure: fc.boolean(),
    sameSite: fc.constantFrom("Lax", "Strict"),
  },
  { noNullPrototype: true },
);
const anyJar = fc.uniqueArray(anyCookie, {
  minLength: 1,
  selector: ({ name, domain, path }) => name + domain + path,
});

const flag = (on: boolean) => (on ? "TRUE" : "FALSE");
const netscapeLine = ({ httpOnly, domain, path, secure, expires, name, value }: any) =>
  [
    (httpOnly ? "#HttpOnly_" : "") + domain,
    flag(domain.startsWith(".")),
    path,
    flag(secure),
    Math.max(expires, 0),
    name,
    value,
  ].join("\t");
const editorEntry = ({ expires, sameSite, ...cookie }: any) => ({
  ...cookie,
  hostOnly: !cookie.domain.startsWith("."),
  session: expires < 0,
  sameSite: sameSite.toLowerCase(),
  storeId: null,
  ...(expires > 0 && { expirationDate: expires }),
});

describe("any jar reads back the same", () => {
  test("from cookies.txt, with any line ending and trimmed lines", () => {
    const property = fc.property(
      anyJar,
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.boolean(),
      (jar, ending, trim) => {
        const lines = jar.map(netscapeLine).map((line) => (trim ? line.trimEnd() : line));
        expect(parseCookieFile(["# Netscape HTTP Cookie File", "", ...lines, ""].join(ending), "f")).toEqual({
          format: "netscape",
          cookies: jar.map((cookie) => ({ ...cookie, sameSite: "Lax" })),
          skipped: [],
        });
      },
    );
    fc.assert(property, runs);
  });

  test("from Cookie-Editor's export and from a state file", () => {
    const property = fc.property(anyJar, (cookies) => {
      const state = formatState({ cookies, origins: [] });
      const exported = JSON.stringify(cookies.map(editorEntry));
      expect(parseCookieFile(exported, "f")).toEqual({ format: "cookie-editor", cookies, skipped: [] });
      expect(parseCookieFile(state, "f")).toEqual({ format: "playwright", cookies, skipped: [] });
      expect(parseState(state, "f").state).toEqual({ cookies, origins: [] });
    });
    fc.assert(property, runs);
  });
});

test("a damaged file gives cookies or bad_file, never another exception", () => {
  const anyFile = anyJar.chain((cookies) =>
    fc.constantFrom(
      cookies.map(netscapeLine).join("\n"),
      JSON.stringify(cookies.map(editorEntry)),
      formatState({ cookies, origins: [] }),
    ),
  );
  const damaged = fc
    .tuple(
      anyFile,
      fc.nat(),
      fc.nat(8),
      fc.oneof(fc.string({ unit: "binary", maxLength: 4 }), fc.json({ maxDepth: 1 })),
    )
    .map(
      ([text, at, cut, noise]) =>
        text.slice(0, at % text.length) + noise + text.slice((at % text.length) + cut),
    );
  const property = fc.property(
    fc.oneof(damaged, fc.json()),
    fc.constantFrom(parseCookieFile, parseState),
    (text, parse) => {
      try {
        parse(text, "f");
      } catch (error) {
        return error instanceof AtlError && error.code === "bad_file";
      }
      return true;
    },
  );
  fc.assert(property, { ...runs, numRuns: runs.numRuns * 5 });
});

test("each cookie that is skipped is named, with its cause", () => {
  const entries = [
    {
      name: "good",
      value: "1",
      domain: "Bücher.test",
      hostOnly: false,
      sameSite: "no_restriction",
      secure: true,
      expirationDate: year2100 * 1000,
    },
    { name: "old", value: "1", domain: "a.test", expirationDate: 1_000_000_000 },
    { name: " typed ", value: " 1 ", domain: "a.test", expires: String(year2100) },
    { name: "latin", value: "Jos\ufffd", domain: "a.test" },
    { name: "embedded", value: "1", domain: "a.test", partitionKey: { topLevelSite: "https://b.test" } },
    { name: "homeless", value: "1" },
    { name: "split", value: "1; admin=true", domain: "a.test" },
    { name: "numeric", value: 1, domain: "a.test" },
    { name: "__Host-id", value: "1", domain: "a.test" },
    { name: "huge", value: "x".repeat(5000), domain: "a.test" },
  ];
  const { cookies, skipped } = parseCookieFile(JSON.stringify(entries), "f");
  expect(cookies).toMatchObject([
    { domain: ".xn--bcher-kva.test", sameSite: "None", expires: year2100 },
    { name: "typed", value: "1", expires: year2100 },
  ]);
  expect(Object.fromEntries(skipped.map(({ name, reason }) => [name, reason]))).toEqual({
    old: "it expired on 2001-09-09",
    latin: "it is not UTF-8 text",
    embedded: expect.stringContaining("partitioned"),
    homeless: "it has no domain",
    split: expect.stringContaining("semicolon"),
    numeric: expect.stringContaining("value"),
    "__Host-id": expect.stringContaining("secure"),
    huge: "it is over 4096 bytes",
  });
});

test.each([
  ["", "holds no cookies"],
  ["# comment\na.test FALSE / FALSE 0 id s3cret", "line 2 has 1 tab-separated field, not 7"],
  ["a.test\tFALSE\t/\tFALSE\tnever\tid\ts3cret", "line 1 needs seconds"],
  ['[\n{"name": "id", "value": "s3cret"\n', "not valid JSON"],
  ['{"url": "a.test", "version": 2, "data": "s3cret"}', "encrypted"],
  ['{"version": 2, "cookies": []}', "format version 2"],
])("%j is refused with its cause, and is not quoted", (text, cause) => {
  expect(() => parseCookieFile(text, "f")).toThrow(cause);
  expect(() => parseCookieFile(text, "f")).not.toThrow("s3cret");
});
