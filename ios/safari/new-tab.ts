import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { Phone } from "../phone.ts";
import type { InspectorLink, ListedPage } from "./link/link.ts";
import { poll } from "./poll.ts";

/** Safari's first start on a simulator that has just booted is slow. */
const tabWaitMs = 120_000;
const blankWaitMs = 5000;

const landingPage = `<!doctype html><title>ATL</title><script>fetch(location + "/listed").finally(() => location.replace("about:blank"))</script>`;

/**
 * Opens a blank tab in front, starting Safari if need be. iOS hands Safari only HTTP URLs, so the tab
 * lands on a page served from here, whose URL tells it from other new tabs, and then empties itself.
 */
export async function openBlankTab(
  phone: Phone,
  link: InspectorLink,
  deadline: Deadline,
): Promise<ListedPage> {
  const path = `/${randomUUID()}`;
  let letGo = (): void => {};
  const listed = new Promise<void>((resolve) => (letGo = resolve));
  const server = createServer((request, response) => {
    if (request.url === path) response.writeHead(200, { "content-type": "text/html" }).end(landingPage);
    else void listed.then(() => response.writeHead(204).end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const whenListed = (ms: number, matches: (page: ListedPage) => boolean): Promise<ListedPage | undefined> =>
    poll(ms, deadline, async () => {
      await link.refresh(deadline);
      return link.pages().find(matches);
    });
  try {
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
    await (phone.simulator ?? phone.wda).openUrl(url, deadline);
    const tab = await whenListed(tabWaitMs, (page) => page.url === url && page.title !== "");
    if (!tab) {
      throw new AtlError(
        "device_error",
        "Safari opened no tab that can be inspected.",
        "Turn on Web Inspector in the phone's Settings, under Apps > Safari > Advanced.",
      );
    }
    letGo();
    // The title goes only once the blank page has committed.
    return (await whenListed(blankWaitMs, (page) => page.id === tab.id && page.title !== tab.title)) ?? tab;
  } finally {
    server.close().closeAllConnections();
  }
}
