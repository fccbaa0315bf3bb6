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

/** A command as the CLI takes it. Only `batch` differs: lines of a file cost fewer tokens than JSON. */
export function asTyped(spec: CommandSpec): CommandSpec {
  if (spec.method !== "batch") return spec;
  const params = [file, quiet, ...spec.params.filter(({ name }) => name !== "commands")];
  return { ...spec, params, positional: ["file"], example: { file: "steps.txt", quiet: true } };
}
