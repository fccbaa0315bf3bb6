import { AtlError } from "../../core/errors.ts";
import { shorten, tidy } from "../../core/screen/text.ts";
import type { Refusal } from "./transport.ts";

/** What one of WebDriverAgent's errors means to a caller. Several causes share a name, so the words decide. */
export function explainRefusal({ error, message }: Refusal): AtlError {
  const words = shorten(tidy(message), 300);
  if (error === "invalid session id") {
    return new AtlError(
      "session_lost",
      "The runner dropped ATL's session, so the request was not carried out.",
      "Send the command again: ATL makes a new session. Another client of the same runner can cause this.",
    );
  }
  if (/possibly crashed/i.test(message)) {
    return new AtlError("app_crashed", `The app crashed: ${words}`, "Start it again with `openApp`.");
  }
  if (
    /did not confirm its main run loop|unresponsive|deadlock|main thread busy|Cannot get 'xml' source/i.test(
      message,
    )
  ) {
    return new AtlError(
      "app_frozen",
      "The app in front does not answer accessibility requests.",
      "Wait for it, or restart it: `openApp` with `relaunch`.",
    );
  }
  if (/^The button '.*' is not supported/.test(message)) {
    return new AtlError("unsupported", words, "A simulator has no volume buttons.");
  }
  switch (error) {
    case "no such alert":
      return new AtlError("not_found", "No dialog is open.", "Look at the screen with `observe`.");
    case "no such element":
      return new AtlError(
        "not_found",
        "The runner found no such element.",
        "Look at the screen with `observe`.",
      );
    case "stale element reference":
      return new AtlError("stale_ref", "The element went away.", "Look again with `observe`.");
    case "unexpected alert open":
      return new AtlError("dialog_open", `An alert blocks the screen: ${words}`, "Answer it with `dialog`.");
    case "unknown command":
    case "unknown method":
    case "unsupported operation":
      return new AtlError(
        "unsupported",
        `The runner cannot do that: ${words}`,
        "A newer Xcode or runner may.",
      );
    default:
      return new AtlError(
        "device_error",
        `The runner refused the request (${error}): ${words}`,
        "Look at the screen with `observe` before trying again.",
        { runnerError: error },
      );
  }
}
