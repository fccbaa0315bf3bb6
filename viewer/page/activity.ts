import type { CommandEvent } from "../../core/events.ts";
import type { Task } from "../../core/oversight/tasks.ts";
import { shorten } from "../../core/screen/text.ts";
import { answer } from "./api.ts";
import { byId, make } from "./dom.ts";

const keptCommands = 300;

function summaryOf({ params, targets, agent, port }: CommandEvent): string {
  const given = Object.entries(params).filter(([name]) => name !== "agent" && name !== "changes");
  const parts = [
    ...given.map(([name, value]) => `${name}=${shorten(JSON.stringify(value), 80)}`),
    ...targets.map(({ role, name }) => `→ ${role} ${shorten(name, 40)}`),
    ...(port === "native" ? ["(native)"] : []),
    ...(agent ? [`by ${agent}`] : []),
  ];
  return parts.join(" ");
}

export function logCommand(event: CommandEvent & { time: string }): void {
  const row = make(
    "li",
    {},
    make("span", { className: "soft" }, new Date(event.time).toLocaleTimeString([], { hour12: false })),
    make("span", {}, make("b", {}, event.method), ` ${summaryOf(event)}`),
    make("span", { className: "soft" }, `${Math.round(event.durationMs)} ms`),
  );
  if (!event.success) row.append(make("span", { className: "failure" }, `${event.code}: ${event.error}`));
  byId("log").prepend(row);
  byId("log").children[keptCommands]?.remove();
}

function taskCard({ id, kind, title, body, agent }: Task): HTMLElement {
  const reply =
    kind === "question"
      ? make("input", { type: "text", ariaLabel: "Your answer", autocomplete: "off" })
      : undefined;
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    void answer(id, true, reply?.value);
  };
  return make(
    "form",
    { id: `task-${id}`, onsubmit },
    make("h3", {}, agent ? `${agent}: ${title}` : title),
    ...(body ? [make("pre", {}, body)] : []),
    ...(reply ? [reply] : []),
    make("button", { className: "primary" }, reply ? "Answer" : "Approve"),
    make("button", { type: "button", onclick: () => void answer(id, false) }, "Decline"),
  );
}

export function showTask(task: Task): void {
  const card = document.getElementById(`task-${task.id}`);
  if (task.status !== "pending") card?.remove();
  else if (!card) byId("tasks").append(taskCard(task));
}
