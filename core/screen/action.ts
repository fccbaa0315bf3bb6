import { z } from "zod";
import type { ScreenContext } from "../command.ts";
import { hasCode, ignoring } from "../errors.ts";
import { describeChanges, describeDialog } from "./changes.ts";
import { memoryOf } from "./memory.ts";
import { tidy } from "./text.ts";
import type { Effects, InputOptions } from "./screen.ts";

export const actionParams = z.object({
  changes: z.boolean().default(true).describe("False skips `changes` and `outline` in the result."),
  input: z.enum(["real", "dom"]).optional().describe("`dom` uses page events in place of real input."),
});

export const actionResult = z.object({
  changes: z.string().optional().describe("What the screen gained, lost or changed, in outline form."),
  input: z.enum(["real", "dom"]).optional().describe("The kind of input that was used."),
});

export interface Acting {
  /** Sends input, and waits for what it started. */
  act: (input: () => Promise<unknown>) => Promise<Effects>;
  /** Adds a sentence to `changes`. */
  note: (sentence: string) => void;
  /** The caller's choice of input, to pass to the screen. */
  inputOptions: InputOptions;
  /** False when the caller asked for no `changes`. */
  reporting: boolean;
}

/** Runs an action, and adds to its result what really happened on the screen. */
export async function runAction<Result extends object>(
  { screen, deadline, hub }: ScreenContext,
  { changes: reporting, input }: z.output<typeof actionParams>,
  run: (acting: Acting) => Promise<Result>,
): Promise<Result & z.output<typeof actionResult>> {
  const memory = memoryOf(screen);
  const look = () => screen.read({ scope: "screen" }, deadline);
  let effects: Effects = { notes: [] };
  let acted = false;

  async function act(send: () => Promise<unknown>): Promise<Effects> {
    // What the caller last saw is the baseline, so that late changes show up in the next reply.
    if (reporting && !acted)
      memory.shown ??= await look().catch(ignoring("dialog_open", "unreadable_screen"));
    const latest = await screen.perform(async () => {
      await send();
    }, deadline);
    acted = true;
    effects = { ...latest, input: latest.input ?? effects.input, notes: [...effects.notes, ...latest.notes] };
    return latest;
  }

  async function screenChanges(): Promise<string> {
    if (effects.dialog) return describeDialog(effects.dialog);
    if (effects.closed) return "! The tab closed.";
    try {
      const before = memory.shown;
      memory.shown = await look();
      return describeChanges(before, memory.shown);
    } catch (error) {
      // The action itself went through: failing now would invite the caller to repeat it.
      if (!hasCode(error, "dialog_open", "unreadable_screen")) throw error;
      return `! ${tidy(error.message)}`;
    }
  }

  async function report(): Promise<string | undefined> {
    if (!reporting) {
      memory.shown = undefined;
      return effects.dialog && describeDialog(effects.dialog);
    }
    const lines = [
      ...effects.notes.map((note) => `! ${tidy(hub.passwords.hideIn(note))}`),
      await screenChanges(),
    ];
    return lines.filter(Boolean).join("\n") || "no change";
  }

  const note = (sentence: string): void => void effects.notes.push(sentence);
  const result = await run({ act, note, inputOptions: { input }, reporting }).catch(
    async (error: unknown) => {
      const rejected = acted && hasCode(error, "value_rejected");
      throw rejected ? error.with({ changes: await report() }) : error;
    },
  );
  if (!acted && effects.notes.length === 0) return result;
  return { input: effects.input, ...result, changes: await report() };
}
