import { z } from "zod";

const appId = z.object({ WIRApplicationIdentifierKey: z.string() });

const app = appId.extend({
  WIRApplicationBundleIdentifierKey: z.string().default(""),
  /** 0 when suspended, 2 in front, and 1 in between. Older systems give true for the app in front. */
  WIRIsApplicationActiveKey: z.coerce.number().optional(),
  /** Set for a proxy: a helper process that holds pages which this other app shows. */
  WIRHostApplicationIdentifierKey: z.string().optional(),
});

const listingEntry = z.object({
  WIRPageIdentifierKey: z.number(),
  WIRTypeKey: z.string().default("WIRTypeWeb"),
  WIRURLKey: z.string().default(""),
  WIRTitleKey: z.string().default(""),
  /** The debugger that is attached. */
  WIRConnectionIdentifierKey: z.string().optional(),
});

function message<Selector extends string, Argument extends z.ZodType>(
  selector: Selector,
  argument: Argument,
): z.ZodObject<{ __selector: z.ZodLiteral<Selector>; __argument: Argument }> {
  return z.object({ __selector: z.literal(selector), __argument: argument });
}

/** What ATL uses of all that webinspectord sends. */
export const incomingMessage = z.discriminatedUnion("__selector", [
  message(
    "_rpc_reportConnectedApplicationList:",
    z.object({ WIRApplicationDictionaryKey: z.record(z.string(), app) }),
  ),
  message("_rpc_applicationConnected:", app),
  message("_rpc_applicationUpdated:", app),
  message("_rpc_applicationDisconnected:", appId),
  message(
    "_rpc_applicationSentListing:",
    appId.extend({ WIRListingKey: z.record(z.string(), listingEntry) }),
  ),
  message(
    "_rpc_applicationSentData:",
    z.object({ WIRDestinationKey: z.coerce.string(), WIRMessageDataKey: z.coerce.string() }),
  ),
]);

export type IncomingMessage = z.output<typeof incomingMessage>;
export type AppRecord = z.output<typeof app>;
export type ListingEntry = z.output<typeof listingEntry>;

/** A listing also has script contexts, service workers and automation sessions. */
export function isWebPage({ WIRTypeKey }: ListingEntry): boolean {
  return ["WIRTypeWeb", "WIRTypeWebPage", "WIRTypePage"].includes(WIRTypeKey);
}
