import { fileURLToPath } from "node:url";

/** The path of another product of the build. All bundles land in `dist`, which is also beside this source. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
}
