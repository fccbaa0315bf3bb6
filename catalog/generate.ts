import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describePort } from "./describe.ts";
import { catalogFile, looseName, portNames } from "./spec.ts";

export { referenceText } from "./reference.ts";

export async function writeCatalogs(folder: string): Promise<void> {
  for (const port of portNames) {
    const lines = Object.values(describePort(port)).map(
      (spec) => `${looseName(spec.method)}\t${JSON.stringify(spec)}`,
    );
    await writeFile(join(folder, catalogFile(port)), `\n${lines.join("\n")}\n`);
  }
}
