/**
 * The ten-step flow, for each tool in its best form: open the form; fill email and password; upload a file;
 * tick a box; choose an option; open TodoMVC; add an item; complete it; open Completed and read it.
 * Each script uses only refs that an earlier reply showed it.
 */
import assert from "node:assert/strict";
import { snapshot } from "./tools/agent-browser.ts";
import type { Http } from "./tools/atl.ts";
import type { Mcp } from "./tools/mcp.ts";
import type { ShellTool } from "./tools/shell.ts";

export interface Errand {
  form: string;
  todo: string;
  file: string;
  /** Called once the form is open, so that its state can be checked afterwards. */
  formOpened: () => Promise<void>;
}

/** Gives what the tool showed last. */
export type Script = (errand: Errand) => Promise<string>;

export const [email, password, option, item] = ["ada@shop.test", "correct-horse", "Value 2", "Buy milk"];

function refOn(shown: string, line: RegExp, nth = 0) {
  const found = shown
    .split("\n")
    .filter((text) => line.test(text))
    .at(nth);
  assert.ok(found, `No line matches ${line}.`);
  return /(?:^|[ =])((?:f\d+)?e\d+)\b/.exec(found)![1]!;
}

const formRefs = (shown: string, selects = shown) => ({
  email: refOn(shown, /textbox "?Email address/),
  password: refOn(shown, /textbox "?Password/),
  file: refOn(shown, /(?:button|file) "?File input/),
  box: refOn(shown, /checkbox "?Check me out/),
  select: refOn(selects, /combobox "?Flat/),
});

const newTodoRef = (shown: string) => refOn(shown, /textbox "?What needs/);

const listRefs = (shown: string) => ({
  toggle: refOn(shown, /checkbox/, -1),
  completed: refOn(shown, /link "?Completed/),
});

export const atlOverHttp =
  ({ call }: Http): Script =>
  async ({ form, todo, file, formOpened }) => {
    const { outline } = await call("goto", { url: form });
    await formOpened();
    const refs = formRefs(outline, (await call("observe", { query: "combobox" })).outline);
    const batch = async (...steps: [string, object][]) => {
      const commands = steps.map(([method, params], index) => ({
        method,
        params: { ...params, ...(index < steps.length - 1 && { changes: false }) },
      }));
      return (await call("batch", { commands })).results.at(-1).result;
    };
    const list = await batch(
      ["fill", { ref: refs.email, value: email }],
      ["fill", { ref: refs.password, value: password }],
      ["upload", { ref: refs.file, paths: [file] }],
      ["check", { ref: refs.box }],
      ["select", { ref: refs.select, value: option }],
      ["goto", { url: todo }],
    );
    const added = await call("fill", { ref: newTodoRef(list.outline), value: item, submit: true });
    const { toggle, completed } = listRefs(added.changes);
    return (await batch(["check", { ref: toggle }], ["click", { ref: completed }], ["observe", {}])).outline;
  };

/** The CLI and MCP take the same lines. */
const atlByLines =
  (send: (...lines: string[]) => Promise<string>): Script =>
  async ({ form, todo, file, formOpened }) => {
    const refs = formRefs(await send(`goto ${form}`, "observe --query combobox"));
    await formOpened();
    const list = await send(
      `fill ${refs.email} ${email}`,
      `fill ${refs.password} ${password}`,
      `upload ${refs.file} ${file}`,
      `check ${refs.box}`,
      `select ${refs.select} "${option}"`,
      `goto ${todo}`,
    );
    const { toggle, completed } = listRefs(await send(`fill ${newTodoRef(list)} "${item}" --submit`));
    return send(`check ${toggle}`, `click ${completed} --no-changes`, "observe");
  };

export const atlOverMcp = ({ text }: Mcp) =>
  atlByLines((...lines) => text("batch", { script: lines.join("\n"), quiet: true }));

export const atlOverCli = ({ run }: ShellTool) =>
  atlByLines((...lines) => run(["batch", "--quiet"], lines.join("\n")));

type Step = [command: string, ...words: string[]];

/** `send` runs steps, and gives the text of the last, which is a snapshot. */
const agentBrowserBySteps =
  (send: (...steps: Step[]) => Promise<string>): Script =>
  async ({ form, todo, file, formOpened }) => {
    const look = snapshot.split(" ") as Step;
    const refs = formRefs(await send(["open", form], look));
    await formOpened();
    const list = await send(
      ["fill", `@${refs.email}`, email],
      ["fill", `@${refs.password}`, password],
      ["upload", `@${refs.file}`, file],
      ["check", `@${refs.box}`],
      ["select", `@${refs.select}`, option],
      ["open", todo],
      look,
    );
    const { toggle, completed } = listRefs(
      await send(["fill", `@${newTodoRef(list)}`, item], ["press", "Enter"], look),
    );
    // An interactive snapshot leaves out the item's words.
    return send(["check", `@${toggle}`], ["click", `@${completed}`], ["snapshot", "-c"]);
  };

export const agentBrowserOverCli = ({ run }: ShellTool) =>
  agentBrowserBySteps((...steps) =>
    run([
      "batch",
      "--bail",
      ...steps.map((step) => step.map((word) => (word.includes(" ") ? `'${word}'` : word)).join(" ")),
    ]),
  );

/** One call for each step: its batch tool replies with several times the tokens. */
export const agentBrowserOverMcp = ({ text }: Mcp) =>
  agentBrowserBySteps(async (...steps) => {
    let shown = "";
    for (const [command, first, second] of steps) {
      const input = {
        open: { url: first },
        snapshot: { interactive: first === "-i", compact: true },
        fill: { selector: first, text: second },
        upload: { selector: first, files: [second] },
        select: { selector: first, values: [second] },
        press: { key: first },
      }[command];
      shown = await text(`agent_browser_${command}`, input ?? { selector: first });
    }
    return shown;
  });

export const playwrightOverMcp =
  ({ text }: Mcp): Script =>
  async ({ form, todo, file, formOpened }) => {
    const look = () => text("browser_snapshot");
    const refs = formRefs(await text("browser_navigate", { url: form }).then(look));
    await formOpened();
    await text("browser_fill_form", {
      fields: [
        { name: "Email", type: "textbox", target: refs.email, value: email },
        { name: "Password", type: "textbox", target: refs.password, value: password },
        { name: "Box", type: "checkbox", target: refs.box, value: "true" },
        { name: "Select", type: "combobox", target: refs.select, value: option },
      ],
    });
    await text("browser_click", { target: refs.file });
    await text("browser_file_upload", { paths: [file] });
    const target = newTodoRef(await text("browser_navigate", { url: todo }).then(look));
    const { toggle, completed } = listRefs(
      await text("browser_type", { target, text: item, submit: true }).then(look),
    );
    await text("browser_click", { target: toggle });
    return text("browser_click", { target: completed }).then(look);
  };
