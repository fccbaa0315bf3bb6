// npx vitest run test/opt-in/flows.test.ts
import { loadavg } from "node:os";
import { expect, test, vi } from "vitest";
import { flow, workspace } from "../flows/workspace.ts";
import { serveShop } from "../interfaces/shop.ts";
import { useBrowser } from "../support/browser.ts";

vi.setConfig({ testTimeout: 600_000 });

const web = useBrowser();

test("a recorded flow replays 20 times out of 20", async () => {
  serveShop(web.site);
  const password = "c0rrect horse";
  const space = await workspace({ "photo.txt": "A face" }, { ...web.atl.env, ATL_VAR_PASSWORD: password });
  const byRef = async (name: string, role?: string) => ({
    ref: (await web.ok("inspect", { name, role })).ref,
  });
  const { yaml } = await space.record(async () => {
    await web.ok("goto", { url: web.site.origin });
    await web.ok("tapRef", await byRef("Sign in"));
    await web.ok("fill", { selector: "#email", value: "a@b.test" });
    await web.ok("focusRef", await byRef("Password"));
    await web.ok("type", { text: password });
    await web.ok("select", { ...(await byRef("Country")), value: "Japan" });
    await web.ok("upload", { ...(await byRef("Photo")), paths: [`${space.folder}/photo.txt`] });
    await web.ok("check", await byRef("Remember me"));
    await web.ok("click", await byRef("Sign in", "button"));
    await web.ok("expect", { url: "/account", text: "Welcome back" });
    const { tabId } = await web.ok("openTab", { url: `${web.site.origin}/cart` });
    const { elements } = await web.ok("markElements");
    await web.ok("clickMark", { label: elements.find(({ text }: any) => text === "Remove").label });
    await web.ok("dialog", { action: "accept" });
    await web.ok("batch", { commands: [{ method: "find", params: { text: "Pay", action: "tap" } }] });
    await web.ok("expect", { text: "Blue mug", state: "hidden" });
    await web.ok("closeTab", { tabId });
    await web.ok("expect", { text: "Welcome back" });
  });
  console.log(yaml);
  expect(yaml).not.toMatch(/\be\d+\b|\bt\d+\b|c0rrect|selector|label/);
  for (let replay = 0; replay < 20; replay++)
    expect(await space.atl(["run", "recorded.yaml"])).toEqual({
      code: 0,
      output: expect.stringContaining("1 passed"),
    });
});

test("how long one worker and two take over flows that wait on a slow server", async () => {
  const slow = web.site.route("/slow", (_request, response) => {
    setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end("<h1>Done</h1>"), 2000);
  });
  const files = Array.from({ length: 8 }, (_, index) => [
    `${index}.yaml`,
    flow(`goto: ${slow}`, "expect: Done"),
  ]);
  const space = await workspace(Object.fromEntries(files));
  async function seconds(workers: string) {
    const startedAt = performance.now();
    expect(await space.atl(["run", ".", "--backend", "webkit", "--workers", workers])).toMatchObject({
      code: 0,
    });
    return (performance.now() - startedAt) / 1000;
  }
  const [one, two] = [await seconds("1"), await seconds("2")];
  console.log(
    `One worker ${one.toFixed(1)} s, two ${two.toFixed(1)} s. Load average: ${loadavg()[0]!.toFixed(1)}`,
  );
  expect(two / one).toBeLessThanOrEqual(0.6);
});
