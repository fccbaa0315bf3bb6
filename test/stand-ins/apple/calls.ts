import { once } from "node:events";
import { mkdir, symlink } from "node:fs/promises";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A command ends with this exit code, and the message on its standard error. */
export class Exit extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

async function* fieldsOf(socket: Socket) {
  let rest = "";
  for await (const chunk of socket.setEncoding("utf8")) {
    const fields = (rest + chunk).split("\0");
    rest = fields.pop()!;
    yield* fields;
  }
}

/** ATL can see a process end, and reply, before its socket is seen to close here. */
function isAlive({ pid }: Call) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** One running process of shim.sh. */
async function accept(socket: Socket) {
  const fields = fieldsOf(socket);
  const next = async () => {
    const { done, value } = await fields.next();
    if (done) throw new Exit(137, "Killed");
    return value;
  };
  const list = async () => {
    const items: string[] = [];
    for (const count = Number(await next()); items.length < count;) items.push(await next());
    return items;
  };
  const order = (text: string) => void socket.write(`${text}\0`);
  const ended = new Promise<void>((resolve) => socket.on("close", () => resolve()));
  const pid = Number(await next());
  const [tool, ...args] = (await list()) as [string, ...string[]];
  const runnerVariables = (await list()).map((pair) => /^TEST_RUNNER_(\w+)=(.*)$/.exec(pair)!.slice(1));
  return {
    pid,
    tool,
    args,
    line: [tool, ...args].join(" "),
    /** What xcodebuild passes on to a test runner. */
    runnerEnv: Object.fromEntries(runnerVariables) as Record<string, string>,
    /** The process is gone, by itself or by a signal. */
    ended,
    order,
    print: (text: string) => order(`out${text}`),
    warn: (text: string) => order(`err${text}`),
    option: (name: string) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined),
    input() {
      order("input");
      return next();
    },
    /** Catches SIGINT from now on, and resolves when it comes. */
    interrupted() {
      order("trap");
      return next();
    },
  };
}

export type Call = Awaited<ReturnType<typeof accept>>;

/** Gives the command's output, or throws an `Exit`. */
export type Tool = (call: Call) => string | void | Promise<string | void>;

/** Puts commands on a PATH. They run in this process, so it must never block on one. */
export async function serveTools(folder: string, tools: Record<string, Tool>) {
  const calls: string[] = [];
  const running = new Set<Call>();
  const sockets = new Set<Socket>();
  const interceptions = new Set<{ pattern: RegExp; before: Tool; every: boolean }>();

  async function run(call: Call) {
    calls.push(call.line);
    running.add(call);
    void call.ended.then(() => running.delete(call));
    try {
      const interception = [...interceptions].find(({ pattern }) => pattern.test(call.line));
      if (interception?.every === false) interceptions.delete(interception);
      const output =
        (await interception?.before(call)) ?? (running.has(call) && (await tools[call.tool]!(call)));
      call.print(output || "");
      call.order("exit0");
    } catch (error) {
      call.warn(`${error instanceof Exit ? error.message : (error as Error).stack}\n`);
      call.order(`exit${error instanceof Exit ? error.code : 70}`);
    }
  }

  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    void accept(socket).then(run, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bin = join(folder, "bin");
  await mkdir(bin);
  const shim = fileURLToPath(new URL("shim.sh", import.meta.url));
  await Promise.all(Object.keys(tools).map((name) => symlink(shim, join(bin, name))));

  /** Runs before the next command line that matches. If it gives output or throws, the command does no more. */
  function intercept(pattern: RegExp, before: Tool, { every = false } = {}) {
    const interception = { pattern, before, every };
    interceptions.add(interception);
    return { end: () => void interceptions.delete(interception) };
  }

  return {
    env: {
      PATH: `${bin}${delimiter}${process.env.PATH}`,
      STAND_IN_MAC_PORT: String((server.address() as AddressInfo).port),
    },
    /** Every command line so far. */
    calls,
    /** The command lines whose processes are alive. */
    running: () => [...running].filter(isAlive).map(({ line }) => line),
    intercept,
    /** Holds the next command line that matches, until `release`. */
    hold(pattern: RegExp) {
      let release!: () => void;
      const until = new Promise<void>((resolve) => (release = resolve));
      const reached = new Promise<void>((resolve) =>
        intercept(pattern, () => {
          resolve();
          return until;
        }),
      );
      return { reached, release };
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
