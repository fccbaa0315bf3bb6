import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";

const web = useBrowser();

const recordClicks = `<script>clicked = []; addEventListener("click", (event) => clicked.push([event.composedPath()[0].id, event.isTrusted]))</script>`;
const labelOf = (elements: any[], text: string) => elements.find((element) => element.text === text).label;

describe("marks", () => {
  test("cover shadow roots and frames under a strict CSP, and a tap at a mark's point is a trusted click", async () => {
    const frame = web.site.crossSite(
      web.site.page(`<button onclick="this.textContent = 'Trusted ' + event.isTrusted">Framed</button>`),
    );
    const script = web.site.route("/marks.js", (_request, response) =>
      response.end(`host.attachShadow({ mode: "open" }).append(inner); ${recordClicks.slice(8, -9)}`),
    );
    const headers = {
      "content-security-policy": `default-src 'self'; frame-src *; require-trusted-types-for 'script'`,
    };
    await web.open(
      `<a id="home" href="/home">Home</a><p id="host"></p><button id="inner">Shadowed</button><iframe src="${frame}"></iframe><script src="${script}"></script>`,
      { headers },
    );

    const { count, elements } = await web.ok("markElements");
    expect([count, elements.map(({ label, text }: any) => [label, text])]).toEqual([
      3,
      [
        [0, "Home"],
        [1, "Shadowed"],
        [2, "Framed"],
      ],
    ]);
    expect(elements[0]).toMatchObject({ selector: "#home", tagName: "a", href: `${web.site.origin}/home` });

    const { x, y, tag } = await web.ok("getMarkInfo", { label: 1 });
    await web.ok("tap", { x, y });
    expect([tag, await web.value("clicked")]).toEqual(["button", [["inner", true]]]);
    expect(await web.ok("clickMark", { label: 2 })).toMatchObject({
      clicked: 2,
      changes: expect.stringContaining("Trusted true"),
    });
  });

  test("reach below the screen with markAll, and go stale with their page", async () => {
    await web.open(
      `<button>Top</button><div style="height:3000px"></div><button id="far">Far</button>${recordClicks}`,
    );
    expect((await web.ok("markElements")).count).toBe(1);
    expect((await web.ok("markAll")).elements[1]).toMatchObject({ text: "Far", tapX: null });
    const { x, y } = await web.ok("getMarkInfo", { label: 1 });
    await web.ok("tap", { x, y });
    expect(await web.value("clicked")).toEqual([["far", true]]);
    expect((await web.send("clickMark", { label: 2 })).code).toBe("not_found");
    await web.open("<button>One</button><button>Two</button>");
    expect((await web.send("clickMark", { label: 1 })).code).toBe("stale_ref");
  });
});

describe("screenshots", () => {
  const pixelsOf = (data: string) =>
    sharp(Buffer.from(data, "base64")).removeAlpha().raw().toBuffer({ resolveWithObject: true });

  test("show the screen, the whole page or one element, at the size that they state", async () => {
    await web.open(
      `<body style="margin:0;background:#00f"><div style="height:2000px"></div><div id="red" style="width:50px;height:40px;background:#f00"></div>`,
    );
    const [width, height] = await web.value("[innerWidth, innerHeight]");
    for (const [params, size, corner] of [
      [{}, [width, height], [0, 0, 255]],
      [{ fullPage: true }, [width, 2040], [0, 0, 255]],
      [{ selector: "#red" }, [50, 40], [255, 0, 0]],
    ] as const) {
      const shot = await web.ok("screenshot", params);
      const { data, info } = await pixelsOf(shot.data);
      expect([shot.width / shot.scale, shot.height / shot.scale]).toEqual(size);
      expect([info.width, info.height, [...data.subarray(0, 3)]]).toEqual([shot.width, shot.height, corner]);
    }
    expect((await sharp(Buffer.from((await web.ok("captureJPEG")).jpeg, "base64")).metadata()).format).toBe(
      "jpeg",
    );
  });

  test("show the marks for as long as they are on the page", async () => {
    await web.open("<p><button>Mark me</button>");
    const hasMarks = async (params = {}) =>
      (await pixelsOf((await web.ok("screenshot", params)).data)).data.includes(
        Buffer.from([0xd7, 0x00, 0x40]),
      );
    expect(await hasMarks()).toBe(false);
    await web.ok("markElements");
    expect(await hasMarks()).toBe(true);
    await web.ok("unmarkElements");
    expect([await hasMarks(), await hasMarks({ marks: true })]).toEqual([false, true]);
  });
});

describe("captureForVision", () => {
  const words = { "Grüße aus Köln": 100, "Привет, мир": 400, 東京の天気: 1500 };
  const page = `<title>Scripts</title><body style="margin:0;height:2000px"><button>Купить</button><input type="password" value="hunter2" aria-label="Secret">
    ${Object.entries(words)
      .map(
        ([text, top]) =>
          `<p style="position:absolute;margin:0;left:40px;top:${top}px;font:20px/20px sans-serif">${text}</p>`,
      )
      .join("")}
    <a href="/end" style="position:absolute;top:1900px">End</a>`;

  test("puts any script's text where it is on the whole page, even after scrolling", async () => {
    await web.open(page);
    await web.ok("scroll", { direction: "down", distance: 300 });
    const { pdf, title } = await web.ok("captureForVision");
    const sheet = await (
      await getDocument({ data: new Uint8Array(Buffer.from(pdf, "base64")), verbosity: 0 }).promise
    ).getPage(1);
    const items = (await sheet.getTextContent()).items as any[];
    expect([title, sheet.view[3]]).toEqual(["Scripts", 2000]);
    for (const [text, top] of Object.entries(words)) {
      const [, , , , x, y] = items.find(({ str }) => str === text).transform;
      expect(x).toBeCloseTo(40, 0);
      expect(Math.abs(2000 - y - (top + 16))).toBeLessThan(6);
    }
  });

  test("lists each mark with its tap point for pdftotext, keeps earlier labels, and shows no password", async () => {
    await web.open(page);
    await web.ok("scroll", { direction: "bottom" });
    const marked = (await web.ok("markElements")).elements[0];
    const savePath = join(web.atl.home, "new folder");
    const { path, savedTo, elements } = await web.ok("captureForVision", { savePath, name: "page" });
    expect([path, savedTo]).toEqual(Array(2).fill(`${savePath}/page.pdf`));
    const text = execFileSync("pdftotext", ["-", "-"], { input: await readFile(path), encoding: "utf8" });
    expect(text).toContain(`[0] link "End" tap (${marked.tapX}, ${marked.tapY})`);
    expect(text).toContain(`[${labelOf(elements, "Купить")}] button "Купить" off screen`);
    for (const line of Object.keys(words)) expect(text).toContain(line);
    expect(text + JSON.stringify(elements)).not.toContain("hunter2");
  });
});
