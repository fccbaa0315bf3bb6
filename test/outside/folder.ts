import { fileURLToPath } from "node:url";

export const capturesFolder =
  process.env.ATL_CAPTURES ?? fileURLToPath(new URL("../../../shared/captures", import.meta.url));
