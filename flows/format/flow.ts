import type { z } from "zod";
import type { PortName } from "../../core/envelope.ts";
import type { Place } from "./mistakes.ts";
import type { Mapping } from "./source.ts";
import type { BoundText } from "./variables.ts";

/** Keeps a part of a step's result under a name. */
export interface Save {
  name: string;
  /** Keys that lead into the result; none for all of it. */
  path: string[];
  /** Keeps only the first group of this pattern, or else its whole match. */
  match?: RegExp;
}

export interface Step {
  at: Place;
  /** The step as it was written, with no variable filled in and no typed text. */
  label: string;
  /** A command's name, or `http`. */
  method: string;
  on: PortName;
  schema: z.ZodObject;
  params: Mapping<BoundText>;
  /** The parameters that may hold a password. */
  secret: string[];
  saves: Save[];
  /** A missing target does not fail the flow. */
  optional: boolean;
}

/** A checked flow, with its includes written out. */
export interface Flow {
  file: string;
  name: string;
  steps: Step[];
  /** Texts that no report may show. */
  secrets: ReadonlySet<string>;
  /** Saved results, or dotted paths into them, that no report may show. */
  secretResults: ReadonlySet<string>;
}
