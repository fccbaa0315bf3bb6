import { escape } from "html-escaper";

export interface Bar {
  label: string;
  /** The best peer's figure over ATL's. */
  ratio: number;
  target: number;
}

const [width, labelWidth, rowHeight, top] = [760, 300, 24, 56];
const ticks = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];

/** Ratios on a log scale: a bar to the right of 1x is a lead, and a tick on its row is the target. */
export function chartOf(bars: Bar[]) {
  const xOf = (ratio: number) =>
    Math.round(labelWidth + 30 + 46 * Math.log2(Math.min(80, Math.max(0.2, ratio)) / ticks[0]!));
  const bottom = top + bars.length * rowHeight;
  const grid = ticks.map(
    (tick) => `<path d="M${xOf(tick)} ${top - 6}V${bottom}" stroke="${tick === 1 ? "#555" : "#e3e3e3"}"/>
<text x="${xOf(tick)}" y="${top - 12}" text-anchor="middle" fill="#555">${tick}x</text>`,
  );
  const rows = bars.map(({ label, ratio, target }, index) => {
    const y = top + index * rowHeight;
    const [from, to] = [xOf(Math.min(1, ratio)), xOf(Math.max(1, ratio))];
    const colour = ratio >= target ? "#1a7f37" : ratio >= 1 ? "#bf8700" : "#cf222e";
    return `<text x="12" y="${y + 15}">${escape(label)}</text>
<text x="${labelWidth}" y="${y + 15}" text-anchor="end" font-weight="bold">${ratio.toFixed(ratio < 10 ? 1 : 0)}x</text>
<rect x="${from}" y="${y + 4}" width="${to - from}" height="14" fill="${colour}"/>
<path d="M${xOf(target)} ${y + 1}v20" stroke="#000" stroke-width="2"/>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bottom + 12}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="20" font-size="14" font-weight="bold">The best peer's figure over ATL's. Right of 1x, ATL leads; the black tick is the target.</text>
${[...grid, ...rows].join("\n")}
</svg>
`;
}
