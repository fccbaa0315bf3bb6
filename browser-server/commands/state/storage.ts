import { z } from "zod";
import { AtlError } from "../../../core/errors.ts";
import { shorten } from "../../../core/screen/text.ts";
import { isHttpUrl } from "../../../core/urls.ts";
import { PageStorage } from "../../state/page-state.ts";
import { defineCommand } from "../define.ts";

const listedValueChars = 1000;
const items = z.record(z.string(), z.string()).optional();

function needs(action: string, what: string): AtlError {
  return new AtlError("bad_request", `storage ${action} needs ${what}.`, "Add the parameter.");
}

export const storage = defineCommand({
  summary: "Read or change the open page's local and session storage.",
  params: z.object({
    action: z.enum(["get", "set", "remove", "clear"]).default("get").describe("What to do."),
    area: z.enum(["local", "session"]).optional().describe("Both by default, but `local` for `set`."),
    key: z
      .string()
      .optional()
      .describe(`One item, whole. Without it, values stop at ${listedValueChars} characters.`),
    value: z.string().optional().describe("For `set`."),
    limit: z
      .number()
      .int()
      .min(1)
      .optional()
      .describe("The most items to list from each area; all by default."),
  }),
  result: z.object({ origin: z.string(), localStorage: items, sessionStorage: items }),
  positional: ["action", "key", "value"],
  example: { action: "set", key: "theme", value: "dark" },
  secret: ["value"],
  async run({ screen: { tab }, deadline }, { action, area, key, value, limit }) {
    if (!isHttpUrl(tab.url))
      throw new AtlError("not_found", "This page has no storage.", "Open an http or https page first.");
    if (action !== "set" && value !== undefined) throw needs("with a `value`", 'the action "set"');
    const { origin } = new URL(tab.url);

    async function change(store: PageStorage): Promise<void> {
      if (action === "clear") return store.clear();
      if (key === undefined) throw needs(action, "`key`");
      if (action === "remove") return store.remove(key);
      if (value === undefined) throw needs(action, "`value`");
      const unstored = await store.write([{ name: key, value }]);
      if (unstored.length > 0)
        throw new AtlError(
          "value_rejected",
          "The storage does not hold the value.",
          "It may be full: remove other items.",
        );
    }

    async function work(which: "local" | "session"): Promise<Record<string, string> | undefined> {
      if (which !== (area ?? (action === "set" ? "local" : which))) return undefined;
      const store = new PageStorage(tab, origin, which, deadline);
      if (action !== "get") await change(store);
      const shown = (await store.read()).filter(({ name }) => key === undefined || name === key);
      const most = key === undefined || action === "set" ? listedValueChars : Infinity;
      return Object.fromEntries(shown.slice(0, limit).map((item) => [item.name, shorten(item.value, most)]));
    }

    return { origin, localStorage: await work("local"), sessionStorage: await work("session") };
  },
});
