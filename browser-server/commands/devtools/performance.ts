import { z } from "zod";
import { callReader } from "../../content/reader.ts";
import { defineCommand } from "../define.ts";
import { redactorFor } from "./reading.ts";

const sinceStart = (what: string): z.ZodNullable<z.ZodNumber> =>
  z.number().nullable().describe(`From the navigation's start until ${what}; null if there is no figure.`);

export const pagePerformance = defineCommand({
  summary: "Give the open page's load times and resource figures, as WebKit measured them.",
  params: z.object({
    limit: z.number().int().min(0).default(5).describe("How many of the slowest resources to list."),
  }),
  result: z.object({
    firstByteMs: sinceStart("the response began"),
    firstContentfulPaintMs: sinceStart("the first content was drawn"),
    domContentLoadedMs: sinceStart("DOMContentLoaded was handled"),
    loadMs: sinceStart("the load event was handled"),
    elements: z.number(),
    resources: z.number().describe("How many the page's Resource Timing buffer holds."),
    transferredBytes: z.number().describe("Other origins count only if they send Timing-Allow-Origin."),
    slowest: z.array(z.object({ url: z.string(), type: z.string(), durationMs: z.number() })),
  }),
  readOnly: true,
  async run({ screen, hub, deadline }, { limit }) {
    const figures = await callReader(screen.tab, "timings", [limit], deadline);
    const hide = redactorFor(hub, true);
    return { ...figures, slowest: figures.slowest.map((one) => ({ ...one, url: hide.text(one.url) })) };
  },
});
