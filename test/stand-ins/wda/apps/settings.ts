import { header, link, toggle, words } from "./rows.ts";
import { TableApp, type Page } from "./table-app.ts";

const otherPanes = [
  "Bluetooth",
  "Notifications",
  "Sounds",
  "Focus",
  "Screen Time",
  "Accessibility",
  "Wallpaper",
  "Battery",
  "Privacy",
  "Passwords",
  "Mail",
  "Contacts",
  "Calendar",
  "Notes",
  "Reminders",
  "Messages",
  "Maps",
  "Health",
  "Photos",
  "Camera",
  "Developer",
];

export class Settings extends TableApp {
  bundleId = "com.apple.Preferences";
  name = "Settings";
  system = true;
  airplaneMode = false;
  wifi = true;

  home(): Page {
    const pane = (title: string, rows: Page["rows"]) => () => this.push({ title, rows });
    const wifiRows = () => [
      toggle("Wi\u2011Fi", this.wifi, (on) => (this.wifi = on)),
      ...(this.wifi
        ? [
            header("Networks"),
            link(
              "Home",
              pane("Home", () => [words("Connected")]),
            ),
          ]
        : []),
    ];
    const generalRows = () => [
      link(
        "About",
        pane("About", () => [link("iOS Version", () => {}, { value: "26.2" })]),
      ),
      link(
        "Keyboard",
        pane("Keyboard", () => []),
      ),
    ];
    return {
      title: "Settings",
      rows: () => [
        toggle("Airplane Mode", this.airplaneMode, (on) => (this.airplaneMode = on)),
        // iOS spells it with a non-breaking hyphen.
        link("Wi\u2011Fi", pane("Wi\u2011Fi", wifiRows), { id: "WIFI", value: this.wifi ? "Home" : "Off" }),
        link("General", pane("General", generalRows), { id: "GENERAL" }),
        ...otherPanes.map((title) =>
          link(
            title,
            pane(title, () => [words(`No ${title} settings`)]),
          ),
        ),
      ],
    };
  }
}
