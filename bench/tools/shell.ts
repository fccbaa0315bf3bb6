import { execFile } from "node:child_process";
import type { Transcript } from "./browser.ts";

const asTyped = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `"${word}"`);

/** Runs a command-line tool once for each call, as an agent's shell would. */
export function shellTool(name: string, [file, ...first]: string[], env: Record<string, string>) {
  const transcript: Transcript = [];
  function run(words: string[], input = "") {
    return new Promise<string>((resolve, reject) => {
      const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
      const child = execFile(file!, [...first, ...words], options, (error, shown, errors) => {
        if (error) return reject(new Error(errors || shown));
        transcript.push({ sent: `${[name, ...words].map(asTyped).join(" ")}\n${input}`, shown });
        resolve(shown);
      });
      child.stdin!.end(input || undefined);
    });
  }
  return { run, transcript };
}

export type ShellTool = ReturnType<typeof shellTool>;
