import { Command } from "commander";
import { requestJson } from "../../client/http.ts";
import type { Task } from "../../core/oversight/tasks.ts";
import { keyedEndpoint, locate } from "../locate.ts";

export function answerCommand(): Command {
  return new Command("answer")
    .argument("<id>", "from `atl tasks`")
    .argument("[text]", "the answer, or the reason for declining")
    .option("--deny", "decline the question or the script", false)
    .action(async (id: string, text: string | undefined, { deny }: { deny: boolean }) => {
      const body = { id, text, approve: !deny };
      const { result } = await requestJson(keyedEndpoint(locate()), "/answer", { body });
      console.log((result as { task: Task }).task.status);
    });
}
