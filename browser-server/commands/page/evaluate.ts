import { z } from "zod";
import { runAction, actionParams, actionResult } from "../../../core/screen/action.ts";
import { defineCommand } from "../define.ts";

export const evaluate = defineCommand({
  summary: "Run JavaScript in the page: an expression, statements, or a function to call.",
  params: z.object({
    script: z.string().min(1).describe("Promises are awaited, and `await` and `return` may be used."),
    approval: z.boolean().default(false).describe("Wait for a person to approve the script in the viewer."),
    changes: actionParams.shape.changes,
  }),
  result: actionResult
    .pick({ changes: true })
    .extend({ value: z.unknown().describe("As JSON; null for undefined.") }),
  positional: ["script"],
  example: { script: "document.title" },
  queued: false,
  async run(context, { script, approval, changes }) {
    const { screen, hub, deadline, agent } = context;
    if (approval || hub.settings.approveScripts) {
      await hub.tasks.ask(
        { kind: "approval", title: `Run a script in ${screen.tab.url}`, body: script, agent },
        deadline,
      );
    }
    return screen.queue.run(deadline, () => {
      hub.locks.check(screen.id, agent);
      return runAction(context, { changes }, async ({ act }) => {
        let value: unknown = null;
        await act(async () => (value = await screen.evaluate(script, deadline)));
        return { value };
      });
    });
  },
});
