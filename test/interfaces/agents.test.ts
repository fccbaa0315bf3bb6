import { readFile, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Validator } from "@seriousme/openapi-schema-validator";
import getPort from "get-port";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import sharp from "sharp";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { commands } from "../../catalog/commands.ts";
import { AtlError, createClient } from "../../client/index.ts";
import { refOf } from "../support/outline.ts";
import { root, useTerminal } from "./user.ts";

const user = useTerminal();

beforeAll(() => writeFile(join(user.folder, "note.txt"), "hello"));

async function expectFilledForm() {
  const held = await user.value(`[exampleInputEmail1.value, exampleInputPassword1.value,
    exampleInputFile.files[0].size, exampleCheck1.checked, document.querySelector("select.form-control").value]`);
  expect(held).toEqual(["a@b.test", "hunter2!", 5, true, "option 3"]);
}

async function expectCompletedTodo(screen: string, item: string) {
  expect(screen).toContain(`checkbox ${item}, checked`);
  expect(
    await user.value(`[location.hash, document.querySelector("li.completed label").textContent]`),
  ).toEqual(["#/completed", item]);
  await user.value("localStorage.clear()");
}

function expectSignedUp(screen: string | undefined) {
  expect(screen).toContain("a@b.test is not confirmed yet");
  expect(user.phone.signUp.account).toMatchObject({ email: "a@b.test", password: "hunter2!" });
}

beforeEach(() => user.send("closeApp", { bundleId: "test.atl.signup" }).then(() => undefined));

test.for(["browser", "native"] as const)("the %s port's /openapi.json is valid and whole", async (port) => {
  const document: any = await (await fetch(`${user.atl[port].url}/openapi.json`)).json();
  const { mapping } =
    document.paths["/command"].post.requestBody.content["application/json"].schema.discriminator;
  expect(Object.keys(mapping).sort()).toEqual(Object.keys(commands[port]).sort());
  expect(await new Validator().validate(document)).toEqual({ valid: true });
});

describe("the CLI", () => {
  const atl = user.cli;

  test("is explained to agents in under 1,000 tokens", async () => {
    expect(countTokens(await readFile(join(root, "SKILL.md"), "utf8"))).toBeLessThan(1000);
  });

  test("fills a form and completes a to-do", async () => {
    const form = await atl("goto", user.real.urls.form);
    await atl("fill", refOf(form, "textbox Email"), "a@b.test");
    expect(await atl("fill", "Password", "hunter2!", "--nth", "0")).not.toContain("hunter2");
    await atl("upload", refOf(form, "File input"), "note.txt");
    await atl("check", "Check me out");
    await atl("select", refOf(await atl("observe", "--query", "Select"), "combobox Select ="), "option 3");
    await expectFilledForm();
    await atl("goto", user.real.urls.todo);
    const added = await atl("fill", "What needs to be done?", "milk", "--submit");
    await atl("check", refOf(added, "checkbox milk"));
    await atl("click", refOf(added, "link Completed"));
    await expectCompletedTodo(await atl("observe"), "milk");
  });

  test("signs up in an app", async () => {
    const form = await atl("native", "openApp", "test.atl.signup");
    await atl("native", "fill", refOf(form, "textField Email"), "a@b.test");
    await atl("native", "fill", "Password", "hunter2!");
    await atl("native", "check", "I accept the terms");
    expectSignedUp(await atl("native", "click", "Create account"));
  });
});

describe("the official MCP client", () => {
  const mcp = new Client({ name: "test", version: "1" });
  beforeAll(() =>
    mcp.connect(new StdioClientTransport({ command: "atl", args: ["mcp"], env: user.env, cwd: user.folder })),
  );
  afterAll(() => mcp.close());

  const call = (name: string, input = {}): Promise<any> => mcp.callTool({ name, arguments: input });
  async function tool(name: string, input = {}): Promise<string> {
    const { content, isError } = await call(name, input);
    expect(isError, content[0].text).toBeFalsy();
    return content[0].text;
  }

  test("fills a form and completes a to-do", async () => {
    const form = await tool("goto", { url: user.real.urls.form });
    await tool("fill", { target: refOf(form, "textbox Email"), value: "a@b.test" });
    const script = [
      `fill ${refOf(form, "textbox Password")} hunter2!`,
      `upload ${refOf(form, "File input")} note.txt`,
      `check "Check me out"`,
      "observe --query Select",
    ].join("\n");
    const found = await tool("batch", { script, quiet: true });
    await tool("select", { target: refOf(found, "combobox Select ="), value: "option 3" });
    await expectFilledForm();
    const todos = await tool("goto", { url: user.real.urls.todo });
    await tool("fill", { target: refOf(todos, "textbox"), value: "eggs" });
    const added = await tool("press", { key: "Enter" });
    await tool("command", { method: "check", params: { target: refOf(added, "checkbox eggs") } });
    await tool("click", { target: "Completed" });
    await expectCompletedTodo(await tool("observe"), "eggs");
  });

  test("signs up in an app", async () => {
    const form = await tool("openApp", { bundleId: "test.atl.signup" });
    await tool("fill", { native: true, target: refOf(form, "textField Email"), value: "a@b.test" });
    await tool("batch", { script: 'native fill Password hunter2!\nnative check "I accept the terms"' });
    expectSignedUp(await tool("click", { native: true, target: "Create account" }));
  });

  test("gets at most 12 tools, in at most 1,500 tokens with the instructions", async () => {
    const { tools } = await mcp.listTools();
    expect(tools.length).toBeLessThanOrEqual(12);
    expect(countTokens(JSON.stringify(tools) + mcp.getInstructions())).toBeLessThanOrEqual(1500);
  });

  test("finds every command of both ports, and reaches its server", async () => {
    const index = await tool("help");
    for (const [port, table] of Object.entries(commands)) {
      for (const method of Object.keys(table).filter((name) => name !== "batch")) {
        const native = port === "native";
        expect(index).toMatch(new RegExp(`\\b${method}\\b`));
        expect(await tool("help", { method, native })).toMatch(new RegExp(`^${method}\\b`));
        // Only the server checks parameters, and its list of them tells the ports apart.
        const { text } = (await call("command", { method, native, params: { zzz: 1 } })).content[0];
        expect(text).toContain(`${method} takes no "zzz"`);
        if (method === "observe") expect(text.includes("tabId")).toBe(!native);
      }
    }
  });

  test("gets screenshots as images, also from a batch", async () => {
    for (const reply of [await call("screenshot"), await call("batch", { script: "native screenshot" })]) {
      const [words, image] = reply.content;
      expect(words.text.length).toBeLessThan(100);
      const { format } = await sharp(Buffer.from(image.data, "base64")).metadata();
      expect(image).toMatchObject({ type: "image", mimeType: `image/${format}` });
    }
  });

  test("is told of progress while a call waits for a person", async () => {
    const input = { method: "askHuman", params: { title: "Which size?" } };
    const onprogress = vi.fn();
    const asked = mcp.callTool({ name: "command", arguments: input }, undefined, { onprogress });
    const waiting = async () =>
      onprogress.mock.calls.length > 0 && (await user.atl.browser.ok("tasks")).tasks[0];
    const { id } = await vi.waitUntil(waiting, { timeout: 30_000 });
    await user.cli("answer", id, "Large");
    expect(await asked).toEqual({ content: [{ type: "text", text: "Large" }] });
  });

  test.for([
    ["clik", {}, /unknown_method.*\n.*"click"/],
    ["click", { target: 4 }, /bad_request/],
    ["click", { target: "e99999" }, /^(?:stale_ref|not_found): /],
    ["batch", { script: "getURL\nfill 'Email" }, /Line 2.*Nothing was run/],
  ] as const)("gets the failure of %s %j as an error that it can act on", async ([name, input, text]) => {
    const { isError, content } = await call(name, input);
    expect(isError).toBe(true);
    expect(content[0].text).toMatch(text);
  });
});

describe("the typed client", () => {
  const connect = () => createClient({ url: user.atl.browser.url, nativeUrl: user.atl.native.url });

  test("fills a form and completes a to-do", async () => {
    const { browser } = connect();
    const { outline } = await browser.goto({ url: user.real.urls.form });
    await browser.fill({ ref: refOf(outline!, "textbox Email"), value: "a@b.test" });
    await browser.fill({ ref: refOf(outline!, "textbox Password"), value: "hunter2!" });
    const paths = [relative(".", join(user.folder, "note.txt"))];
    await browser.upload({ ref: refOf(outline!, "File input"), paths });
    await browser.check({ name: "Check me out" });
    await browser.select({ name: "Select", role: "combobox", value: "option 3" });
    await expectFilledForm();
    await browser.goto({ url: user.real.urls.todo });
    const { changes } = await browser.fill({ name: "What needs to be done?", value: "tea", submit: true });
    await browser.check({ ref: refOf(changes!, "checkbox tea") });
    await browser.click({ name: "Completed" });
    await expectCompletedTodo((await browser.observe()).outline, "tea");
  });

  test("signs up in an app", async () => {
    const { native } = connect();
    await native.openApp({ bundleId: "test.atl.signup" });
    await native.fill({ name: "Email", value: "a@b.test" });
    await native.fill({ name: "Password", value: "hunter2!" });
    await native.check({ name: "I accept the terms" });
    expectSignedUp((await native.click({ name: "Create account" })).changes);
  });

  test("throws failures with their code, and `no_server` for a refused connection", async () => {
    const failure = await connect()
      .browser.click({ name: "No such thing", timeout: 1.5 })
      .catch((error) => error);
    expect(failure).toBeInstanceOf(AtlError);
    expect(failure.code).toBe("not_found");
    const absent = createClient({ url: `http://127.0.0.1:${await getPort()}` });
    await expect(absent.browser.getURL()).rejects.toMatchObject({ code: "no_server", details: {} });
  });

  test("cancels a wait when its signal aborts", async () => {
    const signal = AbortSignal.timeout(20);
    await expect(connect().browser.waitFor({ text: "Never" }, { signal })).rejects.toMatchObject({
      code: "cancelled",
    });
  });
});
