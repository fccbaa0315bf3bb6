import type Turndown from "turndown";
import { listOf, Map } from "./borrowed.ts";
import { block, oneLine } from "./spacing.ts";

/** Spans are the page's to choose, and must not multiply the text without bound. */
const maxSpan = 50;

function gridOf(table: HTMLTableElement, texts: Map<Node, string>): string[][] {
  const rows = [...table.rows];
  const grid = rows.map((): string[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row.cells) {
      while (grid[top]?.[left] !== undefined) left += 1;
      const width = Math.min(cell.colSpan, maxSpan);
      // A cell that spans rows is repeated in each, so that every row can be read alone.
      for (const line of grid.slice(top, top + Math.min(cell.rowSpan || maxSpan, maxSpan)))
        for (let offset = 0; offset < width; offset++)
          line[left + offset] = offset === 0 ? (texts.get(cell) ?? "") : "";
      left += width;
    }
  }
  return grid.filter((line) => line.some(Boolean));
}

/** Tables in GitHub's Markdown. The first row is the header, as the syntax demands one. */
export function addTableRules(service: Turndown): void {
  const texts = new Map<Node, string>();
  service.addRule("cell", {
    filter: ["td", "th", "caption"],
    replacement(content, cell) {
      const text = oneLine(content);
      texts.set(cell, text.replaceAll("|", "\\|"));
      return `${text} `;
    },
  });
  service.addRule("table", {
    filter: "table",
    replacement(content, node) {
      const table = node as HTMLTableElement;
      const [header, ...body] = gridOf(table, texts);
      if (!header) return block(content);
      const length = body.reduce((most, line) => Math.max(most, line.length), header.length);
      const top = listOf({ length }, (_, index) => header[index] ?? "");
      const lines = [top, top.map(() => "---"), ...body].map((line) => `| ${line.join(" | ")} |`);
      return block(`${table.caption ? `${texts.get(table.caption) ?? ""}\n\n` : ""}${lines.join("\n")}`);
    },
  });
}
