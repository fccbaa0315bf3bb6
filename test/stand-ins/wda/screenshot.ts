import type { Phone } from "./phone.ts";
import { attributesOf, escapeXml } from "./source.ts";
import { descendants, type View } from "./view.ts";

const fills: Record<string, string> = {
  NavigationBar: "#f7f7f7",
  Keyboard: "#d1d4d9",
  Alert: "#eee",
  Sheet: "#eee",
  Cell: "#fff",
  Key: "#fff",
  Icon: "#9cf",
};

function drawing(view: View, root: View) {
  const { x, y, width, height, visible, value, label } = attributesOf(view, root.rect);
  if (!visible) return "";
  const fill =
    view.type === "Switch" ? (value === "1" ? "#34c759" : "#ccc") : view.field ? "#fff" : fills[view.type];
  const words =
    view.children?.length || view.type === "Switch" ? "" : ((view.field ? value : (label ?? value)) ?? "");
  const colour = view.type === "Button" ? "#007aff" : "#000";
  return (
    (fill
      ? `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}" stroke="#ddd"/>`
      : "") +
    (words
      ? `<text x="${x + 2}" y="${y + height / 2 + 5}" font-size="15" font-family="sans-serif" fill="${colour}">${words === "chevron" ? "›" : escapeXml(words)}</text>`
      : "")
  );
}

let latest: { svg: string; png: Buffer } | undefined;

/** A PNG at the phone's full pixel size. */
export async function screenshotOf(phone: Phone) {
  if (phone.active.screenshot) return phone.active.screenshot();
  const root = await phone.tree();
  const { width, height } = root.rect;
  const views = descendants(root);
  const bars = views
    .filter(({ type }) => type === "NavigationBar")
    .flatMap((bar) => [bar, ...descendants(bar)]);
  const shapes = [...views, ...bars].map((view) => drawing(view, root)).join("");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width * phone.scale}" height="${height * phone.scale}" viewBox="0 0 ${width} ${height}"><rect width="100%" height="100%" fill="#f2f2f7"/>${shapes}</svg>`;
  if (latest?.svg !== svg) {
    const { default: sharp } = await import("sharp");
    latest = { svg, png: await sharp(Buffer.from(svg)).png().toBuffer() };
  }
  return latest.png;
}
