import type { CommandSpec, Field } from "../catalog/spec.ts";

const file: Field = {
  name: "file",
  type: "string",
  kinds: ["string"],
  description: "One command on each line, written as after `atl`. Standard input by default.",
};

const quiet: Field = {
  name: "quiet",
  type: "boolean",
  kinds: ["boolean"],
  description: "Only the last action says what changed.",
};

/** In the CLI, a batch's commands come as lines of a file, which costs fewer tokens than JSON. */
export function asScripted(batch: CommandSpec): CommandSpec {
  const params = [file, quiet, ...batch.params.filter(({ name }) => name !== "commands")];
  return { ...batch, params, positional: ["file"], example: { file: "steps.txt", quiet: true } };
}
