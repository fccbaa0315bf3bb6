import { z } from "zod";
import { defineAction } from "../command.ts";
import { AtlError } from "../errors.ts";

export const dialog = defineAction({
  summary: "Read or answer the open alert, confirm, prompt or system alert.",
  params: z.object({
    action: z
      .enum(["get", "accept", "dismiss"])
      .optional()
      .describe("`get`, unless `button` or `text` is given."),
    button: z.string().min(1).max(500).optional().describe("The label of the button to press."),
    text: z.string().optional().describe("The reply to a prompt."),
  }),
  result: z.object({
    open: z.boolean().describe("False if there was none, or it has now been answered."),
    type: z.string().optional(),
    text: z.string().optional(),
    buttons: z.array(z.string()).optional(),
  }),
  positional: ["action", "text"],
  example: { action: "accept" },
  secret: ["text"],
  queued: false,
  async run(
    { screen, deadline, act },
    { button, text, action = (button ?? text) === undefined ? "get" : "accept" },
  ) {
    const shown = await screen.dialog(deadline);
    if (action === "get") return { open: shown !== undefined, ...shown };
    if (!shown)
      throw new AtlError(
        "not_found",
        "No dialog is open.",
        "A dialog drawn by the page or app is in the outline: use `click`.",
      );
    const effects = await act(() =>
      screen.answerDialog({ accept: action === "accept", button, text }, deadline),
    );
    return { open: effects.dialog !== undefined, ...(effects.dialog ?? shown) };
  },
});
