import type { PageProbe } from "../../browser-server/device.ts";
import type { Deadline } from "../../core/deadline.ts";
import type { Dialog } from "../../core/screen/model.ts";
import type { WdaClient } from "../wda/client.ts";
import type { SafariPage } from "./page.ts";
import { glanceMs, sightOf } from "./sight.ts";

const nativeAlert = { predicate: 'type == "XCUIElementTypeAlert" OR type == "XCUIElementTypeSheet"' };

/** A page's dialogs and the prompts that cover it. The inspector is told of neither. */
export class Dialogs {
  /** As last seen. */
  open: Dialog | undefined;

  constructor(private readonly page: SafariPage) {}

  /** The runner sees only what is in front, so the page must be. Give no probe for a page that has just answered. */
  async look(wda: WdaClient, probe: PageProbe | undefined, deadline: Deadline): Promise<Dialog | undefined> {
    const alert = await wda.alert(deadline);
    if (this.open?.text !== alert?.text) this.forget();
    if (!alert || this.open) return this.open;
    const type = await this.#typeOf(alert, wda, probe, deadline);
    if (type && !this.open) this.page.emit("dialog", (this.open = { ...alert, type }));
    return this.open;
  }

  forget(): void {
    if (!this.open) return;
    this.open = undefined;
    this.page.emit("dialogClosed");
  }

  async #typeOf(
    alert: Dialog,
    wda: WdaClient,
    probe: PageProbe | undefined,
    deadline: Deadline,
  ): Promise<Dialog["type"] | undefined> {
    // A page's own dialog stops its scripts, and only a prompt has a field with keyboard focus.
    if (probe && (await sightOf(probe, glanceMs, deadline)) === "silent") {
      return alert.type === "confirm" && (await wda.focusedElement(deadline)) ? "prompt" : alert.type;
    }
    // The runner also takes a page's centred form, with a text area and a button or two, for a dialog.
    const isNative =
      (await wda.findElements(nativeAlert, deadline)).length > 0 ||
      (await wda.activeApp(deadline)) !== this.page.listed.bundleId;
    return isNative ? "system" : undefined;
  }
}
