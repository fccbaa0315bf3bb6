/** What an action led to that the screen does not show. */
import { overlap } from "../../../core/screen/model.ts";
import { shorten } from "../../../core/screen/text.ts";
import { staysInDocument } from "../../../core/fragments.ts";
import { boxOf } from "../builtins.ts";
import { isDrawn, viewBox } from "../dom/geometry.ts";
import type { Aftermath } from "../protocol.ts";
import { mention } from "../read/describe.ts";
import { wordsIn } from "../read/names.ts";

const maxNotes = 5;

interface Traces {
  events: Event[];
  /** The link that each click was on, which an event no longer tells once it has left a shadow tree. */
  links: Map<Event, HTMLAnchorElement>;
  /** The live regions that changed. */
  announced: Set<Element>;
}

function leaves(event: Event, { links }: Traces): boolean {
  if (event.defaultPrevented) return false;
  if (event.type === "beforeunload") return true;
  if (event.type === "navigate") {
    // From iOS 26.2 this is the only early sign of a script's navigation. One that the page took over is there already.
    const { destination, navigationType } = event as Event & {
      destination: { url: string; sameDocument: boolean };
      navigationType: string;
    };
    return !destination.sameDocument && (navigationType === "reload" || destination.url !== location.href);
  }
  const { target } = event;
  if (event.type === "submit")
    return (
      target instanceof HTMLFormElement &&
      target.getAttribute("method") !== "dialog" &&
      !target.getAttribute("target")
    );
  const link = links.get(event);
  if (!link || !/^(?:https?|blob|data):$/.test(link.protocol) || link.isContentEditable) return false;
  return !staysInDocument(link.href, location.href);
}

function notes({ events, announced: regions }: Traces, unfinished: string[]): string[] {
  const invalid = events.flatMap(({ type, target }) => {
    const field = target as HTMLInputElement;
    return type === "invalid" && field.validationMessage
      ? `${mention(field)} is invalid: ${field.validationMessage}`
      : [];
  });
  const view = viewBox();
  const announced = [...regions].flatMap((region) => {
    const isSeen = isDrawn(region) && overlap(boxOf(region), view);
    const words = isSeen || region.getClientRects().length === 0 ? "" : wordsIn(region);
    return words ? `Announced off screen: ${shorten(words, 200)}` : [];
  });
  const waiting = unfinished.map(
    (url) => `Still waiting for ${shorten(url.split("?")[0] || "a request", 100)}.`,
  );
  return [invalid, announced, waiting].flatMap((kind) => [...new Set(kind)].slice(0, maxNotes));
}

export function aftermathOf(traces: Traces, unfinishedRequests: string[]): Aftermath {
  return {
    notes: notes(traces, unfinishedRequests),
    leaving: traces.events.some((event) => leaves(event, traces)),
  };
}
