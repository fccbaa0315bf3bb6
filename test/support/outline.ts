/** The ref on the first line of an outline, or of `changes`, that has these words. */
export function refOf(outline: string, words: string): string {
  const line = outline.split("\n").find((each) => /^(?:[+~] )?e\d+ /.test(each) && each.includes(words));
  if (!line) throw new Error(`No control has ${JSON.stringify(words)} in:\n${outline}`);
  return /e\d+/.exec(line)![0];
}

/** An outline's lines after its header, without their refs. */
export const linesOf = (outline: string) =>
  outline
    .replace(/^e\d+ /gm, "")
    .split("\n")
    .slice(1);

/** For a command that will wait in vain for its target. Even a busy machine has looked once by then. */
export const briefly = { timeout: 1.5 };
