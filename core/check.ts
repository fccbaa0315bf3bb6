import { AtlError } from "./errors.ts";

/** One line of `atl doctor`. */
export interface Check {
  name: string;
  ok: boolean;
  /** What was found. */
  detail?: string;
  /** What to do if it is not ok. */
  fix?: string;
}

/** `probe` gives what it found, or fails with the fix as its hint. */
export async function check(name: string, probe: () => Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, detail: await probe() };
  } catch (error) {
    if (!(error instanceof AtlError)) throw error;
    return { name, ok: false, detail: error.message, fix: error.hint };
  }
}
