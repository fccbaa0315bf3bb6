import type { App } from "../app.ts";
import { xmlOf } from "../source.ts";
import type { View } from "../view.ts";

function viewOf(node: any): View {
  return {
    type: node.type,
    rect: node.rect,
    id: node.rawIdentifier ?? undefined,
    label: node.label ?? undefined,
    value: node.value ?? undefined,
    placeholder: node.placeholderValue ?? undefined,
    traits: node.traits,
    enabled: node.isEnabled !== "0",
    visible: node.isVisible !== "0",
    accessible: node.isAccessible === "1",
    children: node.children?.map(viewOf),
  };
}

/** An app whose screen is a given tree, in XML or in WebDriverAgent's JSON. Touches are only logged. */
export function captureApp(capture: string, bundleId = "test.atl.capture"): App & { xml: string } {
  const xml = capture.trimStart().startsWith("{")
    ? xmlOf(viewOf(JSON.parse(capture).value), { excluded: [], maxDepth: Infinity, bundleId })
    : capture;
  return { bundleId, name: "Capture", xml, views: () => [] };
}
