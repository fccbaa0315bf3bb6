import type { Deadline } from "../../core/deadline.ts";
import type { Extension } from "../tabs/extension.ts";
import type { Session } from "../tabs/session.ts";
import { followArrivals } from "./arrival.ts";
import { KeptLogin } from "./kept-login.ts";
import { placesOf } from "./places.ts";
import { probePath, stepOntoSite } from "./visit.ts";

const keptLogins = new WeakMap<Session, KeptLogin>();

/** Brings a named session's file up to date. */
export async function keepLogin(session: Session, deadline: Deadline): Promise<void> {
  await keptLogins.get(session)?.save(deadline);
}

/** Notes where a session goes, and keeps the logins of named ones. */
export const stateTracking: Extension = {
  tabOpened(tab) {
    const places = placesOf(tab.session);
    const checkpoint = (): void => (tab.hidden ? undefined : keptLogins.get(tab.session)?.checkpoint(tab));
    followArrivals(tab);
    tab.on("loaded", checkpoint);
    tab.onProtocol("Page.frameNavigated", ({ frame }) => {
      const isProbe = tab.hidden && frame.url.endsWith(probePath);
      if (frame.parentId === undefined && !isProbe) places.sawPage(frame.url);
    });
    tab.onProtocol("Network.requestWillBeSent", ({ redirectResponse }) => {
      if (redirectResponse) places.sawResponse(redirectResponse);
    });
    tab.onProtocol("Network.responseReceived", ({ response, type }) => {
      if (places.sawResponse(response) || type === "Fetch" || type === "XHR") checkpoint();
    });
  },
  approach: stepOntoSite,
  async sessionOpened(session, deadline) {
    keptLogins.delete(session);
    if (!session.ephemeral) keptLogins.set(session, await KeptLogin.restore(session, deadline));
  },
  async sessionClosing(session, deadline) {
    await keepLogin(session, deadline);
  },
};
