import type { Box, TextRun } from "../../../core/screen/model.ts";
import { boxOf, listOf, matches, styleOf } from "../builtins.ts";
import { hasArea, rangeOver, viewBox } from "../dom/geometry.ts";
import { isTag } from "../dom/tree.ts";
import { cleaned } from "../read/names.ts";
import { survey } from "../read/survey.ts";
import { Walk } from "../read/walk.ts";

const plainBox = ({ x, y, width, height }: Box): Box => ({ x, y, width, height });

/** The offset at which the next line starts, searched outward from where it is likely to be. */
function endOfLine(text: Text, start: number, line: DOMRect): number {
  const isLater = (offset: number): boolean => {
    const last = listOf(rangeOver(text, start, offset + 1).getClientRects()).findLast(hasArea);
    return !!last && last.top >= line.top + line.height / 2;
  };
  let [low, high] = [start, start + 64];
  while (high < text.length && !isLater(high)) [low, high] = [high + 1, high + 2 * (high - start)];
  high = Math.min(high, text.length);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isLater(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function linesOf(text: Text): TextRun[] {
  const boxes = listOf(rangeOver(text).getClientRects()).filter(hasArea);
  const lines = boxes.filter((box, index) => box.top !== boxes[index - 1]?.top);
  let start = 0;
  return lines.map((line, index) => {
    const end = index === lines.length - 1 ? text.length : endOfLine(text, start, line);
    const run = { text: cleaned(text.data.slice(start, end)), box: plainBox(line) };
    start = end;
    return run;
  });
}

function fieldRun(field: Element, text: string): TextRun {
  const box = boxOf(field);
  const { fontSize, paddingLeft } = styleOf(field);
  const height = Math.min(box.height, 1.2 * parseFloat(fontSize));
  const inset = parseFloat(paddingLeft);
  const width = Math.min(box.width - inset, 0.45 * height * text.length);
  const y = isTag(field, "textarea") ? box.y : box.y + (box.height - height) / 2;
  return { text, box: { x: box.x + inset, y, width, height } };
}

export function textRuns(): TextRun[] {
  const runs: TextRun[] = [];
  const view = viewBox();
  const walk = new Walk(true, view, survey(view));
  walk.onText = (text) => {
    for (const line of linesOf(text)) runs.push(line);
  };
  for (const { element, node } of walk.from(document.documentElement).found) {
    const shown = node.role === "button" ? node.name : node.value;
    if (shown && !node.secure && matches(element, "input,textarea,select"))
      runs.push(fieldRun(element, cleaned(shown)));
  }
  return runs.filter(({ text }) => text);
}
