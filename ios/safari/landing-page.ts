import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const html = `<!doctype html><title>ATL</title><script>fetch(location + "/leave").finally(() => location.replace("about:blank"))</script>`;

export interface LandingPage {
  /** No other tab has it. */
  url: string;
  /** Lets the page empty itself. Resolves once a tab has been told to. */
  dismiss(): Promise<void>;
  close(): void;
}

/** iOS hands Safari only HTTP URLs, so a blank tab begins as this page. */
export async function serveLandingPage(): Promise<LandingPage> {
  const path = `/${randomUUID()}`;
  let allow = (): void => {};
  let onTold = (): void => {};
  const allowed = new Promise<void>((resolve) => (allow = resolve));
  const told = new Promise<void>((resolve) => (onTold = resolve));
  const server = createServer(({ url }, response) => {
    if (url === path) response.writeHead(200, { "content-type": "text/html" }).end(html);
    else if (url === `${path}/leave`) void allowed.then(() => response.writeHead(204).end()).then(onTold);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    dismiss() {
      allow();
      return told;
    },
    close: () => server.close().closeAllConnections(),
  };
}
