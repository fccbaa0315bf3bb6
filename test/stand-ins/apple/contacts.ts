import { button, textField, words } from "../wda/apps/rows.ts";
import { TableApp, type Page } from "../wda/apps/table-app.ts";

/** As much of Contacts as adding one takes. */
export class Contacts extends TableApp {
  bundleId = "com.apple.MobileAddressBook";
  name = "Contacts";
  system = true;

  home(): Page {
    return { title: "Contacts", rows: () => [button("Add", () => this.#add())] };
  }

  #add() {
    const [first, last] = [{ text: "" }, { text: "" }];
    const showCard = () => this.push({ title: "", rows: () => [words(`${first.text} ${last.text}`)] });
    this.push({
      title: "New Contact",
      rows: () => [button("Done", showCard), textField("First name", first), textField("Last name", last)],
    });
  }
}
