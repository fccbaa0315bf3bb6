import type { Extension } from "./tabs/extension.ts";

export const extensions: Extension[] = [];
