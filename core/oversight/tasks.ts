import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Deadline } from "../deadline.ts";
import { AtlError } from "../errors.ts";
import type { Events } from "../events.ts";
import { limits } from "../limits.ts";

export const taskSchema = z.object({
  id: z.string(),
  kind: z.enum(["question", "approval"]),
  title: z.string(),
  body: z.string().optional(),
  agent: z.string().optional(),
  status: z.enum(["pending", "answered", "approved", "denied", "expired"]),
  createdAt: z.string(),
});

export type Task = z.output<typeof taskSchema>;

export interface Answer {
  /** False declines the question or the script. */
  approve: boolean;
  text?: string;
}

const keptWhenDone = 200;

/** What agents have asked a person. An answer goes only to its asker, as it may be a password. */
export class Tasks {
  readonly #pending = new Map<string, { task: Task; settle: (answer: Answer) => void }>();
  readonly #done: Task[] = [];

  constructor(private readonly events: Events) {}

  list(): Task[] {
    return [...this.#done, ...[...this.#pending.values()].map(({ task }) => task)];
  }

  /** Waits for a person, and gives their words. Fails with `denied` if they decline. */
  async ask(request: Pick<Task, "kind" | "title" | "body" | "agent">, deadline: Deadline): Promise<string> {
    if (this.#pending.size >= limits.pendingTasks) {
      throw new AtlError(
        "limit_reached",
        `${limits.pendingTasks} tasks already wait for a person.`,
        "See `tasks`.",
      );
    }
    const id = randomBytes(4).toString("hex");
    const task: Task = { id, ...request, status: "pending", createdAt: new Date().toISOString() };
    const answered = new Promise<Answer>((settle) => this.#pending.set(id, { task, settle }));
    this.events.emit("task", task);
    const answer = await deadline
      .explaining(
        deadline.race(answered),
        "Nobody answered",
        "A person answers with `atl answer` or in `atl view`. Allow more seconds with `timeout`.",
      )
      .finally(() => this.#close(task, "expired"));
    if (!answer.approve)
      throw new AtlError("denied", "A person declined.", answer.text ?? "Ask them what to do.");
    return answer.text ?? "";
  }

  answer(id: string, answer: Answer): Task {
    const pending = this.#pending.get(id);
    if (!pending)
      throw new AtlError("not_found", `No task ${JSON.stringify(id)} is pending.`, "See `tasks`.");
    const granted = pending.task.kind === "question" ? "answered" : "approved";
    this.#close(pending.task, answer.approve ? granted : "denied");
    pending.settle(answer);
    return pending.task;
  }

  #close(task: Task, status: Task["status"]): void {
    if (!this.#pending.delete(task.id)) return;
    task.status = status;
    if (this.#done.push(task) > keptWhenDone) this.#done.shift();
    this.events.emit("task", task);
  }
}
