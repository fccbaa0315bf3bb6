import { request } from "node:http";
import { text } from "node:stream/consumers";

/** A request with exactly these headers, which `fetch` would not allow. */
export function rawRequest(
  url: string,
  { headers = {}, body }: { headers?: Record<string, string>; body?: string | Buffer } = {},
) {
  return new Promise<{ status: number; reply: any }>((resolve, reject) => {
    request(url, { method: body === undefined ? "GET" : "POST", headers, agent: false }, (response) => {
      text(response).then(
        (json) => resolve({ status: response.statusCode!, reply: JSON.parse(json) }),
        reject,
      );
    })
      .on("error", reject)
      .end(body);
  });
}
