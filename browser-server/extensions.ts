import { devtools } from "./devtools/devtools.ts";
import { stateTracking } from "./state/tracking.ts";
import type { Extension } from "./tabs/extension.ts";

export const extensions: Extension[] = [devtools, stateTracking];
