import { basename } from "node:path";
import { z } from "zod";
import { AtlError, ignoring } from "../../../core/errors.ts";
import type { Files } from "../../../core/files.ts";
import { limits } from "../../../core/limits.ts";
import { rememberPassword, resultFor, takesValue, verifiedResult } from "../../../core/screen/interact.ts";
import { actionable, locate, notActionable } from "../../../core/screen/locate.ts";
import { optionalTarget, targetParams } from "../../../core/screen/target.ts";
import { fold, shorten } from "../../../core/screen/text.ts";
import { readAgain, rejected } from "../../../core/screen/verify.ts";
import type { SentFile } from "../../page/protocol.ts";
import { defineAction } from "../define.ts";

const maxFiles = 100;
const path = z.string().min(1);

async function readFiles(files: Files, paths: string[]): Promise<SentFile[]> {
  if (paths.length === 0) return [];
  const { default: mime } = await import("mime");
  const sent: SentFile[] = [];
  let bytes = 0;
  for (const each of paths) {
    const content = await files.read(each);
    bytes += content.length;
    if (bytes > limits.fileBytes) {
      const message = `Together the files are over the limit of ${limits.fileBytes} bytes.`;
      throw new AtlError("too_large", message, "Send fewer at a time.");
    }
    sent.push({ name: basename(each), type: mime.getType(each) ?? "", base64: content.toString("base64") });
  }
  return sent;
}

export const upload = defineAction({
  summary: "Give files to a file input, hidden or not, to the button that opens one, or to a drop zone.",
  params: targetParams.extend({
    paths: z.array(path).min(1).max(maxFiles).describe("On the machine that runs ATL."),
  }),
  result: verifiedResult
    .pick({ ref: true, matches: true })
    .partial()
    .extend({
      files: z.array(z.string()).describe("Their names."),
      dropped: z.literal(true).optional().describe("Set when they went to a drop zone."),
    }),
  positional: ["target", "paths"],
  example: { paths: ["photo.jpg"] },
  async run(context, params) {
    const files = await readFiles(context.files, params.paths);
    const target = optionalTarget(params);
    const node = target && (await locate(context, target, { suits: ({ role }) => role === "file" }));
    if (node?.disabled) throw notActionable(node, "disabled", "Do what enables it first.");
    // What the page makes of the files shows beside it. A hidden input takes them all the same.
    if (node) await context.screen.reach(node.ref, context.deadline).catch(ignoring("not_actionable"));
    let dropped: true | undefined;
    await context.act(async () => {
      if ((await context.screen.upload(node, files, context.deadline)) === "drop") dropped = true;
    });
    return { ...(node && resultFor(node)), files: files.map(({ name }) => name), dropped };
  },
});

export const paste = defineAction({
  summary: "Paste text or a file at the caret, in a target or where the focus is.",
  params: targetParams.extend({
    text: z.string().min(1).optional().describe("The text to paste."),
    path: path.optional().describe("A file to paste, such as a picture."),
  }),
  result: verifiedResult.partial({ ref: true }),
  positional: ["target", "text"],
  example: { text: "hello" },
  secret: ["text"],
  async run(context, { text = "", path: file, ...params }) {
    const { screen, deadline } = context;
    if (!text && !file)
      throw new AtlError("bad_request", "paste needs `text` or `path`.", "Give one of them.");
    const files = await readFiles(context.files, file ? [file] : []);
    const target = optionalTarget(params);
    const node = target
      ? await actionable(context, target, { suits: takesValue, writes: true })
      : await screen.focused(deadline);
    if (node?.secure) await rememberPassword(context, text);
    let handled = false;
    await context.act(async () => (handled = await screen.paste(node, text, files, deadline)));

    const aimed = node && resultFor(node);
    const now = node?.editable && text ? await readAgain(context, node) : undefined;
    const held = now?.value ?? "";
    const grew = now?.secure ? held.length >= text.length : fold(held).includes(fold(text));
    if (now && grew) return { ...aimed, verified: true, value: now.secure ? undefined : shorten(held, 500) };
    if (now && (!handled || held === node?.value))
      throw rejected(now, `does not hold the pasted text; it has ${held.length} characters`, {});
    if (handled || (node?.editable && text)) return { ...aimed, verified: false };
    throw new AtlError(
      "not_actionable",
      "Nothing took the paste.",
      file ? "Use `upload` for a file input or a drop zone." : "Give a field as the target.",
    );
  },
});
