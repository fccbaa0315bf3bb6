import type { Deadline } from "../../core/deadline.ts";
import { AtlError, hasCode } from "../../core/errors.ts";
import { jsonIn } from "../../core/json.ts";
import { interruptionMark, type Interruption } from "../page/protocol.ts";
import type { Tab } from "../tabs/tab.ts";

/** The page's word on a dialog travels apart from the device's, and for `beforeunload` there is none. */
const wordMs = 200;

/** The page opened a dialog of its own accord, just ahead of the input. */
export class DialogCameFirst extends AtlError {
  constructor({ message, details }: AtlError) {
    const hint = "Answer it with `dialog`, then look: the page may get the input late.";
    super("dialog_open", `The page had not received the input. ${message}`, hint, details);
  }
}

/** Tells a dialog or navigation that input set off from one that came before the input did. */
export class Interruptions {
  /** A document left while it waited for real input. */
  leftUntouched = false;
  #dialog: Interruption | undefined;
  #onDialog = (): void => {};

  constructor(tab: Tab) {
    tab.on("document", () => (this.#dialog = undefined));
    tab.onProtocol("Console.messageAdded", ({ message: { text } }) => {
      if (!text.startsWith(interruptionMark)) return;
      const report = jsonIn(text.slice(interruptionMark.length)) as Interruption | undefined;
      if (report?.kind === "departure") this.leftUntouched = true;
      else this.#dialog = report?.kind === "dialog" ? report : undefined;
      if (this.#dialog) this.#onDialog();
    });
  }

  /** The work's outcome, with `DialogCameFirst` for a dialog whose report passes the test. */
  async watching<T>(
    work: Promise<T>,
    cameFirst: (report: Interruption) => boolean,
    deadline: Deadline,
  ): Promise<T> {
    try {
      return await work;
    } catch (error) {
      if (!hasCode(error, "dialog_open")) throw error;
      if (!this.#dialog)
        await deadline.atMost(wordMs, new Promise<void>((resolve) => (this.#onDialog = resolve)));
      throw this.#dialog && cameFirst(this.#dialog) ? new DialogCameFirst(error) : error;
    }
  }
}
