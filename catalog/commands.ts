import * as devtools from "../browser-server/commands/devtools/index.ts";
import * as page from "../browser-server/commands/page/index.ts";
import * as state from "../browser-server/commands/state/index.ts";
import * as tabs from "../browser-server/commands/tabs/index.ts";
import * as shared from "../core/commands/index.ts";
import * as device from "../native-server/commands/device/index.ts";
import * as apps from "../native-server/commands/index.ts";
import { modeCommandsForBrowser } from "../native-server/commands/mode.ts";

/** Every command of each port, by method name. All the ways in derive from this. */
export const commands = {
  browser: { ...shared, ...tabs, ...page, ...state, ...devtools, ...modeCommandsForBrowser },
  native: { ...shared, ...apps, ...device },
};
