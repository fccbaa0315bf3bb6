import { z } from "zod";
import { nothing } from "../../../core/command.ts";
import { AtlError } from "../../../core/errors.ts";
import { privacyServices } from "../../simulator-control.ts";
import { defineSimulatorCommand, ofApp } from "./define.ts";

/** Apple's limit for a notification. */
const payloadBytes = 4096;

export const permission = defineSimulatorCommand({
  summary: "Grant, revoke or reset one of an app's permissions, with no prompt. iOS may end the app.",
  params: z.object({
    action: z.enum(["grant", "revoke", "reset"]).describe("After `reset`, the app asks again."),
    service: z
      .enum(privacyServices)
      .describe("Answer prompts for the camera and notifications with `dialog`."),
    ...ofApp.shape,
  }),
  result: nothing,
  positional: ["action", "service", "bundleId"],
  example: { action: "grant", service: "photos", bundleId: "com.example.shop" },
  async run({ simulator, screen, deadline }, change) {
    screen.foreground.expectExit(change.bundleId);
    await simulator.setPermission(change, deadline);
    return {};
  },
});

export const location = defineSimulatorCommand({
  summary: "Set the simulated location, or end it.",
  params: z.object({
    latitude: z.number().min(-90).max(90).optional().describe("Degrees north."),
    longitude: z.number().min(-180).max(180).optional().describe("Degrees east."),
    clear: z.boolean().default(false).describe("End the simulated location."),
  }),
  result: nothing,
  positional: ["latitude", "longitude"],
  example: { latitude: 48.8584, longitude: 2.2945 },
  async run({ simulator, deadline }, { latitude, longitude, clear }) {
    const place = latitude !== undefined && longitude !== undefined ? { latitude, longitude } : undefined;
    if (clear ? (latitude ?? longitude) !== undefined : !place) {
      const message = 'location needs both "latitude" and "longitude", or else "clear".';
      throw new AtlError("bad_request", message, "Give one or the other.");
    }
    await simulator.setLocation(place, deadline);
    return {};
  },
});

export const push = defineSimulatorCommand({
  summary: "Send an app a push notification. A banner shows only if the app may send notifications.",
  params: ofApp.extend({
    body: z.string().min(1).optional().describe("The notification's text."),
    title: z.string().min(1).optional().describe("Its title."),
    payload: z
      .looseObject({ aps: z.record(z.string(), z.unknown()) })
      .optional()
      .describe("A whole APNs payload, in place of `title` and `body`."),
  }),
  result: nothing,
  positional: ["bundleId", "body"],
  example: { bundleId: "com.example.shop", body: "Your order has shipped." },
  async run({ simulator, deadline }, { bundleId, title, body, payload: given }) {
    if ((given === undefined) === ((title ?? body) === undefined)) {
      const message = 'push needs "body" or "title", or else "payload".';
      throw new AtlError("bad_request", message, "With `payload`, put the text in `aps.alert`.");
    }
    const payload = JSON.stringify(given ?? { aps: { alert: { title, body } } });
    if (Buffer.byteLength(payload) > payloadBytes) {
      throw new AtlError(
        "too_large",
        `The payload is over Apple's limit of ${payloadBytes} bytes.`,
        "Shorten it.",
      );
    }
    await simulator.push(bundleId, payload, deadline);
    return {};
  },
});

export const addMedia = defineSimulatorCommand({
  summary: "Add photos and videos to the photo library, or vCards to Contacts.",
  params: z.object({ paths: z.array(z.string().min(1)).min(1).max(1000).describe("The files.") }),
  result: z.object({ added: z.number().describe("How many files.") }),
  positional: ["paths"],
  example: { paths: ["receipt.png"] },
  defaultTimeout: 120,
  async run({ simulator, files, deadline }, { paths }) {
    await simulator.addMedia(await Promise.all(paths.map((path) => files.existing(path))), deadline);
    return { added: paths.length };
  },
});
