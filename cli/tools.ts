/** The subcommands that are not commands of a server, with their lines in `atl --help`. */
export const tools = {
  serve: "Run both servers in the foreground.",
  status: "Say whether the servers run, and on what.",
  stop: "Stop the servers.",
  setup: "Install what ATL needs.",
  doctor: "Check all that ATL needs, and give the fix for each failure.",
  devices: "List the iOS simulators.",
  view: "Open the live viewer: the screen, its outline and the commands.",
  mcp: "Serve the Model Context Protocol on standard input and output.",
  record: "Write the commands that ATL gets into a flow file.",
  run: "Run flows, each on a clean device, and write reports.",
  "grid-config": "Print the configuration of a Selenium Grid node for this ATL.",
  answer: "Answer a question from askHuman, or approve a script.",
  events: "Print events as they happen, one line of JSON each.",
  completion: "Print the completion script for bash or zsh.",
};

export type ToolName = keyof typeof tools;

export function isTool(name: string): name is ToolName {
  return Object.hasOwn(tools, name);
}
