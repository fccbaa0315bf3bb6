import { AtlError } from "../../core/errors.ts";
import { counted } from "../../core/screen/text.ts";

export interface Place {
  file: string;
  line: number;
}

const shownMistakes = 50;

export function describePlace({ file, line }: Place): string {
  return `${file}:${line}`;
}

export class Mistake extends AtlError {
  constructor(
    readonly at: Place,
    message: string,
  ) {
    super("bad_file", message);
  }
}

/** Gathers what is wrong with flows, so that one run reports all of it. */
export class Mistakes {
  readonly #lines = new Set<string>();

  add(at: Place, message: string): void {
    this.#lines.add(`${describePlace(at)}: ${message}`);
  }

  /** Notes an `AtlError`, at `at` unless it knows its own place. Any other error passes on. */
  note(at: Place, error: unknown): void {
    if (!(error instanceof AtlError)) throw error;
    this.add(error instanceof Mistake ? error.at : at, error.message);
  }

  attempt<T>(at: Place, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.note(at, error);
      return undefined;
    }
  }

  throwIfAny(): void {
    const count = this.#lines.size;
    if (count === 0) return;
    const lines = [...this.#lines].slice(0, shownMistakes);
    if (count > shownMistakes) lines.push(`… and ${count - shownMistakes} more.`);
    throw new AtlError(
      "bad_file",
      [`Nothing ran: the flows have ${counted(count, "mistake")}.`, ...lines].join("\n"),
    );
  }
}
