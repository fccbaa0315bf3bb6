import type { Figure } from "./measure.ts";

export interface Row {
  label: string;
  figures: Record<string, Figure | number>;
  /** The ratio to reach, where there is one. */
  target?: number;
  /** Its name in the chart, if it is drawn there. */
  charted?: string;
  /** Given where it is not that of the figures. */
  ratio?: number;
}

export interface Table {
  title: string;
  rows: Row[];
  /** No column is a peer's. */
  alone?: boolean;
}

export const isAtl = (tool: string) => tool.startsWith("ATL");

/** The column of ATL's engine without ATL, which is no peer. */
export const engineAlone = "WebKit alone";

export function medianOf(figure: Figure | number | undefined) {
  return typeof figure === "number" ? figure : figure && "median" in figure ? figure.median : undefined;
}

/** The best peer's figure over that of a column. */
export function leadOf({ figures }: Row, column = "") {
  const own = medianOf(figures[column]);
  const peers = Object.keys(figures)
    .filter((tool) => !isAtl(tool) && tool !== engineAlone)
    .flatMap((tool) => medianOf(figures[tool]) ?? []);
  return own === undefined || peers.length === 0 ? undefined : Math.min(...peers) / own;
}

/** The lead of ATL's first column: above 1, ATL is ahead. */
export const ratioOf = (row: Row) => row.ratio ?? leadOf(row, Object.keys(row.figures).find(isAtl));

export const geometricMean = (values: number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const rounded = (value: number) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });

function cell(figure: Figure | number | undefined) {
  if (figure === undefined) return "";
  if (typeof figure === "number") return rounded(figure);
  if ("failed" in figure) return "wrong";
  return `${rounded(figure.median)} (${rounded(figure.low)}–${rounded(figure.high)})`;
}

function verdict(row: Row) {
  const ratio = ratioOf(row);
  if (ratio === undefined) return "";
  const missed = row.target !== undefined && ratio < row.target;
  return `${ratio.toFixed(ratio < 10 ? 2 : 0)}x${missed ? `, short of ${row.target}x` : ""}`;
}

export function failuresIn({ rows }: Table) {
  return rows.flatMap(({ label, figures }) =>
    Object.entries(figures).flatMap(([tool, figure]) =>
      typeof figure === "object" && "failed" in figure ? { tool, label, why: figure.failed } : [],
    ),
  );
}

export function markdownOf(table: Table) {
  const tools = [...new Set(table.rows.flatMap(({ figures }) => Object.keys(figures)))];
  const compared = !table.alone && (!tools.every(isAtl) || table.rows.some(({ ratio }) => ratio));
  const line = (first: string, cells: string[], last: string) =>
    `| ${[first, ...cells, ...(compared ? [last] : [])].join(" | ")} |`;
  return [
    `### ${table.title}\n`,
    line("", tools, "Best peer ÷ ATL"),
    line(
      "---",
      tools.map(() => "--:"),
      "--:",
    ),
    ...table.rows.map((row) =>
      line(
        row.label,
        tools.map((tool) => cell(row.figures[tool])),
        verdict(row),
      ),
    ),
    "",
    ...failuresIn(table).map(({ tool, label, why }) => `- ${tool}, ${label}: ${why}`),
  ].join("\n");
}
