import { fileURLToPath } from "node:url";

/** The path of another product of the build. All bundles land in one folder. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
