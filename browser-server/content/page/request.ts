import type { PageRequest, RequestOutcome } from "../reader-api.ts";

async function readUpTo(response: Response, maxBytes: number): Promise<{ blob: Blob; truncated: boolean }> {
  const reader = response.body?.getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  while (reader && size <= maxBytes) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  if (size > maxBytes) await reader?.cancel();
  return { blob: new Blob(chunks).slice(0, maxBytes), truncated: size > maxBytes };
}

function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve((reader.result as string).replace(/^[^,]*,/, ""));
    reader.readAsDataURL(blob);
  });
}

async function bodyOf(
  blob: Blob,
  contentType: string,
  cut: boolean,
): Promise<{ body: string; base64?: true }> {
  const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1];
  try {
    const body = new TextDecoder(charset, { fatal: true }).decode(await blob.arrayBuffer(), { stream: cut });
    if (!body.includes("\0")) return { body };
  } catch {
    // Bytes that do not decode are not text.
  }
  return { body: await base64Of(blob), base64: true };
}

export async function request(
  { url, ...init }: PageRequest,
  maxBytes: number,
  timeoutMs: number,
): Promise<RequestOutcome> {
  let prepared: Request;
  try {
    // In this mode the browser itself refuses a redirect to another origin, before following it.
    prepared = new Request(url, { ...init, mode: "same-origin", signal: AbortSignal.timeout(timeoutMs) });
  } catch (error) {
    return { invalid: (error as Error).message };
  }
  const reserved = Object.keys(init.headers).find((name) => !prepared.headers.has(name));
  if (reserved) return { reserved };
  try {
    const response = await fetch(prepared);
    const { blob, truncated } = await readUpTo(response, maxBytes);
    return {
      url: response.url,
      status: response.status,
      headers: Object.fromEntries(response.headers),
      ...(await bodyOf(blob, response.headers.get("content-type") ?? "", truncated)),
      ...(truncated && { truncated }),
    };
  } catch (error) {
    return { failed: error instanceof Error ? error.message : String(error) };
  }
}
