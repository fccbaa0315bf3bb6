import type { Alert } from "../app.ts";
import {
  button,
  link,
  picker,
  plain,
  segments,
  slider,
  textField,
  toggle,
  withButton,
  words,
} from "./rows.ts";
import { TableApp, type Page } from "./table-app.ts";

function freshState() {
  return {
    volume: 0.2,
    size: "Small",
    month: { options: ["March", "April", "May"], value: "March" },
    year: { options: ["2026", "2027"], value: "2026" },
    chores: ["Buy milk", "Walk the dog", "Pay rent"],
    note: { text: "" },
    following: false,
    /** The latest gesture, answer or row. */
    last: "nothing",
  };
}

/** One of each kind of control, dialog, list and gesture. */
export class Controls extends TableApp {
  bundleId = "test.atl.controls";
  name = "Controls";
  state = freshState();

  home(): Page {
    const state = (this.state = freshState());
    const did = (what: string) => () => void (state.last = what);
    const page = (title: string, rows: Page["rows"], lazy = false) =>
      link(title, () => this.push({ title, rows, lazy }));
    const ask = (alert: Alert) => () =>
      this.phone.showAlert({
        ...alert,
        onAnswer: (answer, text) => (state.last = [answer, text].join(" ").trim()),
      });
    const { bundleId } = this;
    const inputs = () => [
      slider("Volume", state.volume, (position) => (state.volume = position)),
      segments("size", ["Small", "Medium", "Large"], state.size, (size) => (state.size = size)),
      picker("Expiry", [state.month, state.year]),
      toggle("Managed", false, () => {}),
      textField("Note", state.note),
      plain({ type: "TextField", label: "Account number", value: "12345" }),
      button(state.following ? "Following" : "Follow", () => (state.following = !state.following), {
        id: "follow",
      }),
    ];
    const dialogs = () => [
      button(
        "Delete",
        ask({
          bundleId,
          title: "Delete it?",
          message: "This cannot be undone.",
          buttons: ["Cancel", "Delete"],
        }),
      ),
      button(
        "Rename",
        ask({ bundleId, title: "New name", field: { text: "" }, buttons: ["Cancel", "Save"] }),
      ),
      button(
        "Share",
        ask({ bundleId, title: "Share with", sheet: true, buttons: ["Mail", "Messages", "Cancel"] }),
      ),
      button(
        "Locate",
        ask({
          title: "Allow \u201cControls\u201d to use your location?",
          buttons: ["Precise: On", "Allow Once", "Allow While Using App", "Don\u2019t Allow"],
        }),
      ),
      words(`Last: ${state.last}`),
    ];
    const pad = plain(
      {
        type: "Other",
        label: "Pad",
        accessible: true,
        onTap: did("tap"),
        onDoubleTap: did("double tap"),
        onHold: did("hold"),
        onPinch: (scale) => did(`pinch ${scale.toFixed(1)}`)(),
        onPan: ({ x, y }, { holdMs }) => did(`${holdMs >= 500 ? "drag" : "swipe"} ${x},${y}`)(),
      },
      600,
    );
    const chores = () =>
      state.chores.map((chore) =>
        withButton(chore, "Remove", () => state.chores.splice(state.chores.indexOf(chore), 1)),
      );
    const feed = () => Array.from({ length: 80 }, (_, at) => link(`Story ${at + 1}`, did(`story ${at + 1}`)));
    return {
      title: "Catalog",
      rows: () => [
        page("Inputs", inputs),
        page("Dialogs", dialogs),
        page("Gestures", () => [words(`Last: ${state.last}`), pad]),
        page("Chores", chores),
        page("Feed", feed, true),
        button("Do nothing", () => {}),
        button("Crash", () => this.phone.terminate(bundleId)),
      ],
    };
  }
}
