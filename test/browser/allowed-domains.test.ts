import { expect, test } from "vitest";
import { backend, useBrowser } from "../support/browser.ts";

const browser = useBrowser({ args: ["--allow-domain", "127.0.0.1"] });
const { ok, send, open } = browser;

let requests = 0;

/** A page on the other site, which is not allowed. */
const barred = () =>
  browser.site.crossSite(
    browser.site.route("/barred", (_request, response) => {
      requests++;
      response.writeHead(200, { "content-type": "text/html" }).end("<h1>Forbidden fruit</h1>");
    }),
  );

const redirect = () =>
  browser.site.route("/redirect", (_request, response) => {
    response.writeHead(302, { location: barred() }).end();
  });

async function expectUnseen() {
  for (const { tabId } of (await ok("listTabs")).tabs) {
    expect((await ok("observe", { tabId })).outline).not.toContain("Forbidden fruit");
  }
  // Safari cannot be asked before it sends a request.
  if (backend === "webkit") expect(requests).toBe(0);
}

test("goto refuses another domain, also behind a redirect", async () => {
  expect((await open("<h1>Allowed</h1>")).outline).toContain("Allowed");
  for (const url of [barred(), redirect()])
    expect(await send("goto", { url })).toMatchObject({ code: "forbidden" });
  await expectUnseen();
});

test("the goto that follows a refusal arrives", async () => {
  for (let round = 0; round < 3; round++) {
    expect(await send("goto", { url: redirect() })).toMatchObject({ code: "forbidden" });
    expect((await open("<h1>Allowed</h1>")).outline).toContain("Allowed");
  }
});

test("a frame on another domain stays empty, and its page loads", async () => {
  const result = await open(
    `<h1>Outer</h1><iframe src="${barred()}"></iframe><iframe src="${redirect()}"></iframe>`,
  );
  expect(result.outline).toContain("Outer");
  expect(result.notes.join()).toContain("its domain is not allowed");
  await expectUnseen();
});

test("a link, a form or a popup to another domain is refused, and changes says so", async () => {
  const url = browser.site.page(`<a href="${barred()}">Link</a>
    <form method="post" action="${barred()}"><button>Form</button></form>
    <a target="_blank" href="${barred()}">Tab</a> <button onclick="window.open('${redirect()}')">Window</button>`);
  for (const name of ["Link", "Form", "Tab", "Window"]) {
    await ok("goto", { url });
    // Safari starts a popup's load before ATL can attach, so it is only emptied afterwards.
    const isTooLate = backend === "ios" && ["Tab", "Window"].includes(name);
    expect((await ok("click", { name })).changes, name).toContain(
      isTooLate ? "Opened tab" : "its domain is not allowed",
    );
    await expectUnseen();
  }
});
