import { unescape } from "node:querystring";

/** The header for a URL's `user:password@`, which `fetch` refuses to send itself. A stray % is taken as it is. */
export function loginHeaders({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}` };
}
