import { rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { CallContext } from "../../../core/command.ts";
import { AtlError, hasCode, messageOf } from "../../../core/errors.ts";
import { Files } from "../../../core/files.ts";
import { bareName } from "../../../core/params.ts";
import { skippedSchema } from "../../state/cookie.ts";
import { eraseState, readState, writeState } from "../../state/session-state.ts";
import { formatState, parseState } from "../../state/state-file.ts";
import { definePortCommand } from "../define.ts";
import { changingState, helperTabOnIos, manyOriginsTimeout } from "./changing.ts";

const fileParams = z.object({
  name: bareName.optional().describe("A name under ATL_HOME; `default` if there is no `path` either."),
  path: z.string().min(1).optional().describe("A file, in place of `name`."),
});

const counts = z.object({ cookies: z.number(), origins: z.number() });

function stateFile(
  { files, hub }: CallContext,
  { name, path }: z.output<typeof fileParams>,
): { files: Files; path: string } {
  const { home } = hub.settings;
  if (path === undefined)
    return {
      files: new Files(home, { confined: false }),
      path: join(home, "states", `${name ?? "default"}.json`),
    };
  if (name === undefined) return { files, path };
  throw new AtlError("bad_request", "`name` and `path` each name a file.", "Give one of them.");
}

export const saveState = definePortCommand({
  summary: "Save the cookies and local storage of every origin that the session has visited.",
  params: fileParams,
  result: counts.extend({ path: z.string() }),
  positional: ["name"],
  example: { name: "shop" },
  defaultTimeout: manyOriginsTimeout,
  support: helperTabOnIos,
  async run(context, params) {
    const { files, path } = stateFile(context, params);
    const session = await context.port.session(context.address.session, context.deadline);
    const state = await readState(session, context.deadline);
    const saved = await files.write(path, formatState(state));
    return { path: saved, cookies: state.cookies.length, origins: state.origins.length };
  },
});

export const loadState = definePortCommand({
  summary: "Replace the session's cookies and storage with a saved state, ATL's or Playwright's.",
  params: fileParams.extend({
    merge: z.boolean().default(false).describe("Add to what the session has, in place of replacing it."),
  }),
  result: counts.extend({ skipped: z.array(skippedSchema).describe("What was not loaded, with the cause.") }),
  positional: ["name"],
  example: { name: "shop" },
  defaultTimeout: manyOriginsTimeout,
  support: helperTabOnIos,
  async run(context, { merge, ...params }) {
    const { files, path } = stateFile(context, params);
    const text = await files.readText(path).catch((error: unknown) => {
      if (params.path !== undefined || !hasCode(error, "not_found")) throw error;
      throw new AtlError(
        "not_found",
        `No state is saved as "${params.name ?? "default"}".`,
        "Save one with `saveState`.",
      );
    });
    const { state, skipped } = parseState(text, path);
    const written = await changingState(context, async (session) => {
      if (!merge) await eraseState(session, context.deadline);
      return writeState(session, state, context.deadline);
    });
    return { ...written, skipped: [...skipped, ...written.skipped] };
  },
});

export const clearState = definePortCommand({
  summary: "Remove the session's cookies and storage, for every origin that it has visited.",
  params: z.object({ name: bareName.optional().describe("Also delete the state saved under this name.") }),
  result: counts,
  positional: ["name"],
  example: {},
  defaultTimeout: manyOriginsTimeout,
  support: helperTabOnIos,
  async run(context, { name }) {
    const cleared = await changingState(context, (session) => eraseState(session, context.deadline));
    if (name === undefined) return cleared;
    await rm(stateFile(context, { name }).path, { force: true }).catch((error: unknown) => {
      throw new AtlError(
        "file_error",
        `The saved state stays: ${messageOf(error)}.`,
        "Check its permissions.",
      );
    });
    return cleared;
  },
});
