import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import { AtlError } from "../../core/errors.ts";
import type { WdaClient } from "../wda/client.ts";
import type { SafariPage } from "./page.ts";
import { glanceMs, sightAfterSwitch, sightOf, type Sight } from "./sight.ts";
import { couldShow, TabOverview } from "./tab-overview.ts";

/**
 * Switches Safari to a tab. A card gives only a title, so each that could be the tab's is opened in turn
 * until the page says that it is visible.
 */
export async function switchToTab(
  wda: WdaClient,
  page: SafariPage,
  probe: PageProbe,
  deadline: Deadline,
): Promise<void> {
  const { profile } = page;
  const overview = new TabOverview(wda, profile);
  const fits = couldShow(page.listed, profile.tabs());
  const namesakes = inCardOrder(profile.pages())
    .filter(({ title }) => title === page.title)
    .reverse();
  const others = namesakes.filter((other) => other !== page);
  const isVisible = async (asked: PageProbe | undefined): Promise<boolean> =>
    asked !== undefined && (await sightOf(asked, glanceMs, deadline)) === "visible";
  /** `silent` is a page that is hung, or else one that is suspended behind a tab that Safari does not list. */
  const tryCard = async (card: string): Promise<Sight> => {
    await overview.openCard(card, deadline);
    if (await isVisible(probe)) return "visible";
    if ((await Promise.all(others.map((other) => isVisible(other.probe)))).includes(true)) return "hidden";
    const sight = await sightAfterSwitch(probe, deadline);
    await page.refresh(deadline);
    if (sight !== "silent") return sight;
    // A page that shows a dialog cannot say that it is in front.
    if (await wda.alert(deadline)) return "visible";
    return others.length === 0 ? "silent" : "hidden";
  };

  const likeliest = Math.max(0, namesakes.indexOf(page));
  /** The guess may have been made in a part of the overview, so its place is tried again, but last. */
  async function* everyCard(): AsyncGenerator<{ nth: number; card: string }> {
    for (let nth = 0; ; nth++) {
      if (nth === likeliest) continue;
      const card = await overview.findCard(fits, nth, deadline);
      if (!card) break;
      yield { nth, card };
    }
    const card = await overview.findCard(fits, likeliest, deadline);
    if (card) yield { nth: likeliest, card };
  }

  const guess = await overview.guessCard(fits, likeliest, deadline);
  const guessed = guess && (await tryCard(guess));
  if (guessed === "visible") return;
  if (guessed === "silent" && !(await overview.findCard(fits, 1, deadline))) return overview.leave(deadline);

  const silent: number[] = [];
  for await (const { nth, card } of everyCard()) {
    const sight = await tryCard(card);
    if (sight === "visible") return;
    if (sight === "silent") silent.push(nth);
  }
  // No card woke the page, so it is hung.
  const hung = silent.length > 0 && (await overview.findCard(fits, Math.min(...silent), deadline));
  if (hung) return overview.openCard(hung, deadline);
  await overview.leave(deadline);
  throw new AtlError(
    "device_error",
    "ATL could not find this tab in Safari's tab overview.",
    "It may be in another tab group: switch to that on the native port, or open the page again with `openTab`.",
  );
}

/** Safari puts a popup's card beside its opener's, and any other last. */
function inCardOrder(pages: SafariPage[]): SafariPage[] {
  const ordered: SafariPage[] = [];
  for (const page of pages.filter(({ bundleId }) => !bundleId)) {
    const opener = page.opener ? ordered.indexOf(page.opener) : -1;
    ordered.splice(opener < 0 ? ordered.length : opener + 1, 0, page);
  }
  return ordered;
}
