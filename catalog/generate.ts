import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describePort } from "./describe.ts";
import { catalogFile, portNames } from "./spec.ts";

export { referenceText } from "./reference.ts";

export async function writeCatalogs(folder: string): Promise<void> {
  for (const port of portNames)
    await writeFile(join(folder, catalogFile(port)), JSON.stringify(describePort(port)));
}
