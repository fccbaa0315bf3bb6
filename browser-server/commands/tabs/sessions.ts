import { z } from "zod";
import { nothing } from "../../../core/command.ts";
import { bareName } from "../../../core/params.ts";
import type { BrowserPort } from "../../port.ts";
import type { Session } from "../../tabs/session.ts";
import { definePortCommand } from "../define.ts";

const named = z.object({ name: bareName.describe("The session's name.") });

const sessionSummary = z.object({
  name: z.string(),
  current: z.boolean(),
  ephemeral: z.boolean(),
  tabs: z.number().describe("How many are open."),
});

function describe(session: Session, port: BrowserPort): z.input<typeof sessionSummary> {
  const { name, ephemeral } = session;
  return { name, current: session === port.current, ephemeral, tabs: session.tabs().length };
}

export const createSession = definePortCommand({
  summary: "Open a session with cookies and storage of its own, and the login that it last had.",
  params: named.extend({
    ephemeral: z.boolean().default(false).describe("Neither restore nor keep its login."),
  }),
  result: sessionSummary,
  positional: ["name"],
  example: { name: "work" },
  defaultTimeout: 600,
  support: {
    ios: "Each session is a simulator of its own, which takes a while to boot. With `--wda-url` or `--inspector-url` it is `unsupported`.",
  },
  run: async ({ port, deadline }, { name, ephemeral }) =>
    describe(await port.createSession(name, ephemeral, deadline), port),
});

export const listSessions = definePortCommand({
  summary: "List the open sessions.",
  params: nothing,
  result: z.object({ sessions: z.array(sessionSummary) }),
  readOnly: true,
  run: async ({ port }) => ({ sessions: port.sessions().map((session) => describe(session, port)) }),
});

export const switchSession = definePortCommand({
  summary: "Make a session the one that commands use when they name none.",
  params: named,
  result: sessionSummary,
  positional: ["name"],
  example: { name: "work" },
  async run({ port, hub }, { name }) {
    hub.currentSession = port.sessionNamed(name).name;
    return describe(port.current, port);
  },
});

export const closeSession = definePortCommand({
  summary: "Close a session and its tabs. If it was the current one, `default` takes its place.",
  params: named,
  result: z.object({ closed: z.string().describe("The session's name."), current: z.string() }),
  positional: ["name"],
  example: { name: "work" },
  async run({ port, agent, deadline }, { name }) {
    const session = port.sessionNamed(name);
    session.checkLocks(agent);
    await port.closeSession(session, deadline);
    return { closed: name, current: port.current.name };
  },
});
