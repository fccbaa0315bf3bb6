import type { Phone } from "../phone.ts";
import type { Field } from "../view.ts";
import { link, textField, words } from "./rows.ts";
import { TableApp, type Page } from "./table-app.ts";

/** A list of any length under a field. Each row opens another list as long. */
export class Orders extends TableApp {
  bundleId = "test.atl.orders";
  name = "Orders";
  /** In every row's value, so that a new edition is a screen that nobody has read yet. */
  edition = 0;
  /** In the last row's value only: it changes the tree, and nothing that a long list has in view. */
  amendment = 0;
  note: Field = { text: "" };

  constructor(
    phone: Phone,
    public length: number,
  ) {
    super(phone);
  }

  home(): Page {
    this.note = { text: "" };
    const open = (title: string) =>
      this.push({ title, rows: () => [words(`Parts of ${title}`), ...this.#rows("Part", () => {})] });
    return {
      title: "All orders",
      rows: () => [textField("Note", this.note, { id: "note" }), ...this.#rows("Order", open)],
    };
  }

  #rows(noun: string, open: (label: string) => void) {
    return Array.from({ length: this.length }, (_, at) => {
      const dollars = this.edition + at + (at === this.length - 1 ? this.amendment : 0);
      return link(`${noun} ${at}`, () => open(`${noun} ${at}`), { value: `$${dollars}.50` });
    });
  }
}
