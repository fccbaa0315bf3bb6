import { eventsIn } from "../../client/event-text.ts";
import type { Envelope, PortName } from "../../core/envelope.ts";
import type { AtlEvent } from "../../core/events.ts";
import type { PortStatus } from "../../core/port.ts";
import { showProblem } from "./dom.ts";

/** The name on the viewer's own commands. */
export const agent = "viewer";

const headers = { "x-atl-key": location.hash.slice(1) };

async function call<Reply>(route: string, body?: object): Promise<Reply | Envelope<never>> {
  try {
    const response = await fetch(`/api/${route}`, {
      headers,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    return (await response.json()) as Reply;
  } catch {
    return {
      id: null,
      success: false,
      code: "no_server",
      error: "The viewer has closed.",
      hint: "Run `atl view` again.",
    };
  }
}

export function chosenPort(): PortName {
  return document.querySelector<HTMLInputElement>("#ports :checked")?.value === "native"
    ? "native"
    : "browser";
}

export function send<Result>(
  method: string,
  params: object = {},
  port = chosenPort(),
): Promise<Envelope<Result>> {
  return call(port, { method, params: { agent, ...params } });
}

export function problemOf(reply: Envelope<unknown>): string {
  return reply.success ? "" : `${reply.error} ${reply.hint ?? ""}`;
}

export async function answer(id: string, approve: boolean, text?: string): Promise<void> {
  showProblem(problemOf(await call<Envelope>("answer", { id, approve, text })));
}

export type Statuses = Record<PortName, PortStatus & { stopped: boolean }>;

export function statuses(): Promise<Statuses | Envelope<never>> {
  return call<Statuses>("status");
}

/** Calls `onOpen` once subscribed, and resolves when the stream ends. */
export async function followEvents(onOpen: () => void, onEvent: (event: AtlEvent) => void): Promise<void> {
  const response = await fetch("/api/events", { headers });
  if (!response.ok || !response.body) return;
  onOpen();
  for await (const event of eventsIn(chunksOf(response.body.pipeThrough(new TextDecoderStream()))))
    onEvent(event);
}

/** Safari cannot loop over a stream. */
async function* chunksOf(stream: ReadableStream<string>): AsyncGenerator<string> {
  const reader = stream.getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) yield chunk.value;
}
