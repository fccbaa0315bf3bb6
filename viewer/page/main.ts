import type { AtlEvent } from "../../core/events.ts";
import type { Task } from "../../core/oversight/tasks.ts";
import { logCommand, showTask } from "./activity.ts";
import { agent, chosenPort, followEvents, problemOf, send, statuses } from "./api.ts";
import { byId, showProblem } from "./dom.ts";
import { isRedrawing, refreshScreen } from "./screen.ts";
import { forwardInput } from "./touch.ts";
import "./viewer.css";

/** A screen also changes with no event, as when it animates. */
const idleRefreshMs = 1000;
const reconnectMs = 2000;

const stopButton = byId("stop");

async function refreshStatus(): Promise<void> {
  const reply = await statuses();
  if ("success" in reply) {
    const hasNoKey = !reply.success && reply.code === "unauthorized";
    return showProblem(
      hasNoKey ? "The key is missing or old. Open the link that `atl view` prints." : problemOf(reply),
    );
  }
  const { backend, device, ready, stopped } = reply[chosenPort()];
  byId("status").textContent = [backend, device, stopped ? "stopped" : ready ? "ready" : "not ready"]
    .filter(Boolean)
    .join(" · ");
  stopButton.textContent = stopped ? "Resume" : "Stop";
  stopButton.classList.toggle("stopped", stopped);
}

function onEvent(event: AtlEvent): void {
  if (event.type === "task") return showTask(event);
  if (event.type === "stop") void refreshStatus();
  if (event.type === "command" && !(event.agent === agent && event.readOnly)) logCommand(event);
  if (!document.hidden && !(event.type === "command" && event.readOnly)) void refreshScreen();
}

async function onConnected(): Promise<void> {
  showProblem("");
  void refreshScreen();
  const reply = await send<{ tasks: Task[] }>("tasks");
  if (reply.success) reply.result.tasks.forEach(showTask);
  await refreshStatus();
}

async function follow(): Promise<void> {
  const idle = setInterval(() => document.hidden || isRedrawing() || void refreshScreen(), idleRefreshMs);
  await followEvents(() => void onConnected(), onEvent).catch(() => undefined);
  clearInterval(idle);
  byId("tasks").replaceChildren();
  await refreshStatus();
  setTimeout(() => void follow(), reconnectMs);
}

stopButton.onclick = async () => {
  showProblem(problemOf(await send(stopButton.classList.contains("stopped") ? "resume" : "emergencyStop")));
};
byId("ports").onchange = () => Promise.all([refreshStatus(), refreshScreen()]);
byId("show-refs").onchange = () => (byId("refs").hidden = !byId<HTMLInputElement>("show-refs").checked);
window.onhashchange = () => location.reload();
forwardInput();
void follow();
