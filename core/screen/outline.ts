import type { Beyond, Reading, ScreenNode, Side } from "./model.ts";
import { counted, shorten, tidy } from "./text.ts";

const maxNameLength = 100;
const maxValueLength = 120;
const maxRowLength = 50;
const listedOptions = 6;
const listedHeadings = 3;

/** A screen's own words are quoted where they could pass for one of the outline's own lines. */
const outlineSyntax = /^(?:@?e\d+\b|[#!+~["…-]|(?:above|below|left|right|now|gone):|no change$)/i;

function stateWords(node: ScreenNode): string[] {
  const isSwitch = node.role === "switch" || node.role === "toggle";
  const words = [
    node.checked === "mixed" && "mixed",
    node.checked === true && (isSwitch ? "on" : "checked"),
    node.checked === false && isSwitch && "off",
    node.expanded === true && "expanded",
    node.selected && "selected",
    node.disabled && "disabled",
    node.readOnly && "read-only",
    node.required && "required",
    node.invalid !== undefined &&
      `invalid${node.invalid && `: ${shorten(tidy(node.invalid), maxNameLength)}`}`,
  ];
  return words.filter((word) => typeof word === "string");
}

function optionList(options: string[]): string {
  const shown = options.slice(0, listedOptions).map((option) => shorten(tidy(option), maxRowLength));
  const more = options.length - shown.length;
  return ` [${[...shown, ...(more > 0 ? [`+${more} more`] : [])].join("|")}]`;
}

/** A node's role, name and row: enough to tell it from the others. */
export function labelOf(node: ScreenNode): string {
  const name = shorten(
    tidy(node.name || node.text || node.placeholder || node.identifier || ""),
    maxNameLength,
  );
  const row = node.row ? `(${shorten(tidy(node.row), maxRowLength)})` : "";
  return [node.ref, tidy(node.role), name, row].filter(Boolean).join(" ");
}

function controlLine(node: ScreenNode): string {
  let line = labelOf(node);
  if (node.value && node.checked === undefined && node.value !== node.name) {
    line += ` = ${node.secure ? "•••" : shorten(tidy(node.value.slice(0, 4 * maxValueLength)), maxValueLength)}`;
  }
  if (node.options?.length && !node.disabled) line += optionList(node.options);
  return [line, ...stateWords(node)].join(", ");
}

/** One node as a line of the outline. */
export function lineOf(node: ScreenNode): string {
  if (node.kind === "control") return controlLine(node);
  const words = tidy(node.name);
  if (node.kind === "region") return `[${tidy(`${node.role} ${shorten(words, maxNameLength)}`)}]`;
  if (node.kind === "heading") return `# ${words}`;
  return outlineSyntax.test(words) ? JSON.stringify(words) : words;
}

/** The nodes that an outline lists. */
export function outlined({ nodes }: Reading): ScreenNode[] {
  return nodes.filter(
    (node) => !node.unreachable && !node.exactOnly && (node.kind !== "text" || tidy(node.name)),
  );
}

function placeOf({ url, bundleId }: Reading): string {
  if (url === undefined) return bundleId ?? "";
  return shorten(url.replace(/^https?:\/\/(?:[^/]*@)?/, "").replace(/^([^/]*)\/$/, "$1"), maxNameLength);
}

/** Which part of a scrolling page is in view. */
export function positionOf({ scroll, viewport }: Reading): string {
  if (!scroll || scroll.height <= viewport.height + 1) return "";
  const top = Math.round(scroll.y);
  const height = Math.round(scroll.height);
  return `${top}-${Math.min(height, top + Math.round(viewport.height))} of ${height}`;
}

export function whereaboutsOf(reading: Reading): string {
  const title = shorten(tidy(reading.title), maxNameLength);
  return [outlineSyntax.test(title) ? JSON.stringify(title) : title, tidy(placeOf(reading))]
    .filter(Boolean)
    .join(" | ");
}

export function headerOf(reading: Reading): string {
  return [whereaboutsOf(reading), positionOf(reading)].filter(Boolean).join(" | ");
}

function beyondLine(side: Side, { controls, headings }: Beyond): string {
  const count = controls ? counted(controls, "control") : "";
  const titles = headings
    .slice(0, listedHeadings)
    .map((heading) => `# ${shorten(tidy(heading), maxRowLength)}`);
  return `${side}: ${[count, titles.join(", ")].filter(Boolean).join("; ") || "more"}`;
}

/** What lies beyond the screen, and what could not be read. */
function footerOf({ beyond, gaps }: Reading): string[] {
  const sides = (["above", "left", "right", "below"] as const).flatMap((side) =>
    beyond[side] ? [beyondLine(side, beyond[side])] : [],
  );
  return [...sides, ...gaps.map((gap) => `! ${tidy(gap)}`)];
}

export function outlineOf(reading: Reading, nodes = outlined(reading)): string {
  return [headerOf(reading), ...nodes.map(lineOf), ...footerOf(reading)].join("\n");
}
