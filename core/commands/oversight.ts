import { z } from "zod";
import { defineCommand, definePortCommand, nothing } from "../command.ts";
import { taskSchema } from "../oversight/tasks.ts";

const agent = z.string().min(1).max(200).describe("The lock's owner.");

export const lock = defineCommand({
  summary: "Keep other agents from acting on a tab, or on the device. Locking again renews it.",
  params: z.object({
    agent,
    duration: z.number().positive().max(86_400).default(300).describe("Seconds until it expires."),
  }),
  result: z.object({ tabId: z.string(), agent: z.string(), expiresAt: z.string() }),
  positional: ["agent"],
  example: { agent: "checkout", duration: 60 },
  queued: false,
  async run({ hub, screen, agent: owner = "" }, { duration }) {
    const { expiresAt } = hub.locks.take(screen.id, owner, duration);
    return { tabId: screen.id, agent: owner, expiresAt: new Date(expiresAt).toISOString() };
  },
});

export const unlock = defineCommand({
  summary: "Give up a lock.",
  params: z.object({ agent: agent.optional() }),
  result: z.object({ unlocked: z.boolean().describe("False if there was no lock.") }),
  positional: ["agent"],
  queued: false,
  async run({ hub, screen, agent: owner }) {
    return { unlocked: hub.locks.release(screen.id, owner) };
  },
});

export const askHuman = definePortCommand({
  summary: "Ask a person, and wait for their answer from `atl answer` or `atl view`.",
  params: z.object({
    title: z.string().min(1).max(500).describe("The question."),
    body: z.string().max(20_000).optional().describe("More about it."),
  }),
  result: z.object({ answer: z.string() }),
  positional: ["title", "body"],
  example: { title: "What is the code from the text message?" },
  defaultTimeout: 300,
  async run({ hub, agent: asker, deadline }, question) {
    return { answer: await hub.tasks.ask({ kind: "question", agent: asker, ...question }, deadline) };
  },
});

export const tasks = definePortCommand({
  summary: "List the questions and approvals that wait for a person, and those that are done.",
  params: nothing,
  result: z.object({ tasks: z.array(taskSchema) }),
  readOnly: true,
  urgent: true,
  async run({ hub }) {
    return { tasks: hub.tasks.list() };
  },
});

export const emergencyStop = definePortCommand({
  summary: "Abort running and queued commands on both ports, and refuse new ones until `resume`.",
  params: nothing,
  result: z.object({ stopped: z.literal(true), aborted: z.number() }),
  urgent: true,
  async run({ hub }) {
    return { stopped: true as const, aborted: hub.stop.engage() };
  },
});

export const resume = definePortCommand({
  summary: "End an emergency stop.",
  params: nothing,
  result: z.object({ stopped: z.literal(false) }),
  urgent: true,
  async run({ hub }) {
    hub.stop.resume();
    return { stopped: false as const };
  },
});
