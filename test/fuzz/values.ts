import fc from "fast-check";

const nested = (depth: number): unknown => (depth === 0 ? 1 : { a: [nested(depth - 1)] });

/** None of these names a host, or climbs out of a folder. */
export const oddText = fc.constantFrom(
  "",
  " ",
  "\0",
  "a\0b",
  "\ud800",
  "a\udc00b",
  "\r\n",
  "one\ntwo\tthree",
  "\u2028\u202e\ufeff",
  "👩‍👩‍👧‍👦 İß ﬁ e\u0301",
  "'\"`\\",
  "%",
  "%00%ff%s",
  "$(true) $& $' ${a}",
  "</script><b>&amp;",
  "*",
  "([{",
  "{a,b}".repeat(30),
  "*a".repeat(100),
  "__proto__",
  "constructor",
  "--help",
  "-1",
  "e0",
  `e${"9".repeat(30)}`,
  "xpath=(",
  "é".repeat(119),
  "x".repeat(1999),
  "word ".repeat(40_000),
);

const numbers = [0, 1, 2, 3, 0.5, 50, 100, 200, 599, -1, -0.5, 1e-9, 1e4, 2 ** 31, -(2 ** 31)];
const extremes = [Number.MAX_SAFE_INTEGER, 1e21, Number.MAX_VALUE, -Number.MAX_VALUE, Number.MIN_VALUE];
const plainShapes = [null, true, 7, [], {}, [null], [[]], { toString: 1 }, { length: 1e9 }];

export const oddNumber = fc.constantFrom(...numbers, ...extremes);

/** With no text at the top, so that none can be taken for a URL or a path. */
export const oddShape = fc.constantFrom<unknown>(
  ...plainShapes,
  JSON.parse('{"__proto__":{"polluted":true}}'),
  nested(25),
  nested(40),
  Array.from({ length: 20_000 }, () => 0),
);

const scripts = [
  "document.title",
  "throw null",
  "Symbol()",
  "1n << 70n",
  "window",
  "'\\ud800'",
  "(() => { const a = {}; a.a = a; return a })()",
  "new Proxy({}, { get() { throw 1 }, ownKeys() { throw 2 } })",
  "Array.from({ length: 5000 }).reduce((a) => [a], [])",
  "new Promise(() => {})",
  "alert('Hello')",
  "document.documentElement.remove()",
];

/** Values that get past validation and reach the page or the app, by parameter name. */
export const fittingText: Record<string, string[]> = {
  name: ["Email", "Password", "Go", "Size", "Agree", "Phone", "I accept the terms", "Sign Up", "saved"],
  selector: ["#email", "button", "select", "[type=file]", "[type=date]", "[type=range]", "p", "xpath=//a"],
  selectors: ["button", "#absent"],
  ref: ["e1", "@e2", "e5"],
  role: ["button", "textbox"],
  label: ["Email"],
  testId: ["email"],
  from: ["Go", "Email"],
  to: ["Agree", "Phone"],
  text: ["Email", "Go", "hello"],
  value: ["Large", "5", "2027-01-04", "a@b.test"],
  key: ["Enter", "Tab", "Control+a", "Escape", "a"],
  keys: ["Tab", "Shift+Tab", "a"],
  script: scripts,
  method: ["GET", "POST", "HEAD", "TRACE"],
  pattern: ["**/data", "*"],
  bundleId: ["test.atl.signup", "com.apple.Preferences"],
  status: ["4xx"],
  time: ["9:41"],
};
