export interface Example {
  language: string;
  /** Marked `run` after its language. */
  runs: boolean;
  /** Marked `file=NAME`: later examples of the page find it in their folder. */
  file?: string;
  code: string;
}

const fence = /^( *)```(.*)\n([^]*?)^ *```$/gm;

/** Only what follows a prompt is typed, with its continuation lines. */
function typedIn(session: string) {
  return [...session.matchAll(/^\$ ((?:.*\\\n)*.*\n)/gm)].map(([, line]) => line).join("");
}

export function examplesIn(markdown: string): Example[] {
  return [...markdown.matchAll(fence)].map(([, indent, info, body]) => {
    const [language = "", ...marks] = info!.trim().split(/\s+/);
    const code = body!.replace(new RegExp(`^${indent}`, "gm"), "");
    return {
      language: /^(?:bash|zsh|shell|console)$/.test(language) ? "sh" : language,
      runs: marks.includes("run"),
      file: marks.find((mark) => mark.startsWith("file="))?.slice("file=".length),
      code: language === "console" ? typedIn(code) : code,
    };
  });
}

/** The `code spans` outside the examples. */
export function spansIn(markdown: string): string[] {
  return [...markdown.replace(fence, "").matchAll(/`([^`\n]+)`/g)].map(([, span]) => span!);
}

/** Where the links and pictures outside code lead, other than to the web. */
export function linksIn(markdown: string): string[] {
  const prose = markdown.replace(fence, "").replace(/`[^`\n]+`/g, "");
  return [...prose.matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link!);
}

/** The anchors that GitHub gives the headings. */
export function anchorsIn(markdown: string): string[] {
  return [...markdown.replace(fence, "").matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
