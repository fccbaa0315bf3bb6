import { commandsFor } from "../../core/command.ts";
import type { BrowserPort } from "../port.ts";

export const { definePortCommand, defineCommand, defineAction } = commandsFor<BrowserPort>();
