import { Option } from "commander";

export function backendOption(): Option {
  const usual = process.platform === "darwin" ? "ios" : "webkit";
  return new Option("--backend <name>", "what to drive").choices(["ios", "webkit"]).default(usual);
}
