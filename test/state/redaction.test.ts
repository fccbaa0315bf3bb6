import fc from "fast-check";
import { expect, test } from "vitest";
import { BoundedLog } from "../../browser-server/devtools/bounded-log.ts";
import { redactor } from "../../browser-server/devtools/redaction.ts";
import { urlGlob } from "../../browser-server/devtools/url-pattern.ts";
import { Passwords } from "../../core/passwords.ts";
import { seeded } from "../support/seeded.ts";

const hide = redactor(new Passwords());

test.each([
  ["user=ann&password=a%26b&next=1", "user=ann&password=[hidden]&next=1"],
  ["user%5Bpassword%5D=x1&user[pwd]=x2", "user%5Bpassword%5D=[hidden]&user[pwd]=[hidden]"],
  [
    '{"newPassword": "a\\"b", "pin": 1234, "hasPassword": true}',
    '{"newPassword": "[hidden]", "pin": "[hidden]", "hasPassword": true}',
  ],
  ['{"input":"{\\"password\\":\\"x\\"}"}', '{"input":"{\\"password\\":\\"[hidden]\\"}"}'],
  ["login failed, password: hunter2", "login failed, password: [hidden]"],
  [
    'Content-Disposition: form-data; name="password"\r\n\r\nx y\r\n--b',
    'Content-Disposition: form-data; name="password"\r\n\r\n[hidden]\r\n--b',
  ],
  ["<user>ann</user><Password>x</Password>", "<user>ann</user><Password>[hidden]</Password>"],
  ['<input value="x" type="password">', '<input value="[hidden]" type="password">'],
  [
    "https://ann:pw@a.test/?key=k1&q=2#access_token=t",
    "https://ann:[hidden]@a.test/?key=[hidden]&q=2#access_token=[hidden]",
  ],
  ["https://a.test/?next=/cb?token=t1", "https://a.test/?next=/cb?token=[hidden]"],
  ["sent Bearer abc.def.ghi", "sent Bearer [hidden]"],
])("hides the credential in %j", (text, shown) => expect(hide.text(text)).toBe(shown));

test("leaves harmless look-alikes alone", () => {
  const text =
    '{"author":"Ann","passenger":"Bo","nextPageToken":"p2","key":"title","tokens":5,"shipping":"pin"}';
  expect(hide.text(text)).toBe(text);
});

test("hides credentials in headers", () => {
  const secret = ["Authorization", "Cookie", "Set-Cookie", "X-API-Key", "X-CSRF-Token", "x-auth"];
  const plain = { Accept: "*/*", "Access-Control-Allow-Credentials": "true" };
  const sent = {
    ...Object.fromEntries(secret.map((name) => [name, "s"])),
    ...plain,
    Referer: "http://a.test/?token=t",
  };
  expect(hide.headers(sent)).toEqual({
    ...Object.fromEntries(secret.map((name) => [name, "[hidden]"])),
    ...plain,
    Referer: "http://a.test/?token=[hidden]",
  });
});

test("any password in JSON or a form is hidden, and the rest stays valid", () => {
  const property = fc.property(
    fc.string({ unit: "grapheme", minLength: 1 }),
    fc.stringMatching(/^[\w "\\]*$/),
    (password, note) => {
      const shown = { note, password: "[hidden]", last: "1" };
      expect(JSON.parse(hide.text(JSON.stringify({ ...shown, password })))).toEqual(shown);
      const form = hide.text(new URLSearchParams({ ...shown, password }).toString());
      expect(Object.fromEntries(new URLSearchParams(form))).toEqual(shown);
    },
  );
  fc.assert(property, seeded(6, 300));
});

test.each(["a", "<input ", "password=", '"password":"\\', "://a:", "<a>", " "])(
  "copes with megabytes of %j",
  (unit) => {
    expect(hide.text(`${unit.repeat(2_000_000 / unit.length)}\n"\n&token=abc`)).not.toContain("abc");
  },
);

test("a log lets its oldest entries go, by count and by size", () => {
  const log = new BoundedLog<string>(3, 100);
  for (const entry of "abcd") log.add(entry, 10);
  expect([log.entries, log.dropped]).toEqual([["b", "c", "d"], 1]);
  log.grow("d", 75);
  expect([log.entries, log.dropped]).toEqual([["c", "d"], 2]);
});

test.each([
  ["**/api/cart", "http://a.test/api/cart?x=1", true],
  ["**/api/cart", "http://a.test/api/carts", false],
  ["/api/*", "http://a.test:81/api/v1/.hidden", true],
  ["/api/*", "http://a.test/old/api/v1", false],
  ["*.{png,jpg}", "https://a.test/b/c.jpg", true],
  ["*/find?q=(a)+[b]*", "https://a.test/find?q=(a)+[b]&n=2", true],
  ["*/find?q", "https://a.test/findxq", false],
  ["/a*a", "https://a.test/a", false],
  ["/{id}", "https://a.test/{id}", true],
  ["https://a.test/", "https://a.test/", true],
  ["*://a.test/*", "https://aXtest/b", false],
])("the glob %s on %s gives %s", (pattern, url, matches) => {
  expect(urlGlob(pattern)(url)).toBe(matches);
});

test("a glob with many stars copes with a long URL, and one with too many braces is refused", () => {
  expect(urlGlob(`${"*a".repeat(20)}*b*`)(`http://a.test/${"a".repeat(100_000)}`)).toBe(false);
  expect(() => urlGlob("{a,b}".repeat(40))).toThrow("more than 64");
});
