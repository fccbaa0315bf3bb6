import { commandsFor } from "../../core/command.ts";
import type { NativePort } from "../port.ts";

export const { definePortCommand, defineCommand, defineAction } = commandsFor<NativePort>();
