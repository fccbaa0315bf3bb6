import { Argument, Command } from "commander";
import { fieldNamed, type CommandSpec } from "../../catalog/spec.ts";
import { flagOf } from "../../catalog/usage.ts";
import { flagsOf } from "../arguments.ts";
import { asTyped } from "../batch-spec.ts";
import { catalogOf, lookUp, splitPort } from "../catalog.ts";
import { isTool, tools, type ToolName } from "../tools.ts";

type ToolLoader = (name: ToolName) => Promise<Command>;

/** Each asks `atl` for the candidates, so the script never goes stale. With none, file names complete. */
const scripts = {
  bash: `_atl_complete() {
  COMPREPLY=($(atl completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _atl_complete atl`,
  zsh: `_atl_complete() {
  local -a candidates
  candidates=(\${(f)"$(atl completion zsh -- "\${(@)words[2,CURRENT]}")"})
  if (( $#candidates )); then compadd -- $candidates; else _files; fi
}
compdef _atl_complete atl`,
};

function argumentCandidates(spec: CommandSpec, before: string[], partial: string): string[] {
  const fields = flagsOf(spec);
  if (partial.startsWith("-")) return [...fields.map(({ name }) => flagOf(name)), "--help"];
  const flagged = fields.find(({ name }) => flagOf(name) === before.at(-1));
  return (flagged ?? fieldNamed(spec, spec.positional[before.length] ?? ""))?.choices ?? [];
}

async function candidates(before: string[], partial: string, loadTool: ToolLoader): Promise<string[]> {
  const [port, [name, ...rest]] = splitPort(before);
  if (name === undefined) {
    const methods = Object.keys({ ...catalogOf(port), ...catalogOf("native") });
    return before.length > 0 ? methods : ["native", ...Object.keys(tools), ...methods];
  }
  if (isTool(name))
    return partial.startsWith("-") ? (await loadTool(name)).options.flatMap(({ long }) => long ?? []) : [];
  const spec = lookUp(port, name);
  return spec ? argumentCandidates(asTyped(spec), rest, partial) : [];
}

export function completionCommand(loadTool: ToolLoader): Command {
  return new Command("completion")
    .addArgument(new Argument("<shell>").choices(Object.keys(scripts)))
    .argument("[words...]", "used by the script: the words so far, whose last is to be completed")
    .addHelpText(
      "after",
      '\nIn ~/.bashrc:\n  eval "$(atl completion bash)"\nIn ~/.zshrc, after compinit:\n  eval "$(atl completion zsh)"',
    )
    .action(async (shell: keyof typeof scripts, words: string[]) => {
      const partial = words.pop();
      if (partial === undefined) return console.log(scripts[shell]);
      for (const word of await candidates(words, partial, loadTool))
        if (word.startsWith(partial)) console.log(word);
    });
}
