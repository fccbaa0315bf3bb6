import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Check } from "../core/check.ts";
import { AtlError } from "../core/errors.ts";

interface Need {
  name: string;
  /** Debian's names. */
  packages: string[];
  /** Any one of these files shows that it is there. */
  signs: string[];
}

function program(name: string, debianName = name): Need {
  const folders = (process.env["PATH"] ?? "").split(delimiter);
  return { name, packages: [debianName], signs: folders.map((folder) => join(folder, name)) };
}

function font(name: string, debianName: string, ...files: string[]): Need {
  return { name, packages: [debianName], signs: files.map((file) => join("/usr/share/fonts", file)) };
}

const libraryFolders = ["lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib64", "lib"];
const apt = program("apt-get");

const browserNeeds: Need[] = [
  program("gjs"),
  program("Xvfb", "xvfb"),
  {
    name: "WebKitGTK 4.1",
    // Debian only recommends the last four. Without them https fails, and pages abort for want of OpenGL.
    packages: ["gir1.2-webkit2-4.1", "glib-networking", "ca-certificates", "libegl1", "libgl1-mesa-dri"],
    signs: libraryFolders.map((folder) => `/usr/${folder}/girepository-1.0/WebKit2-4.1.typelib`),
  },
  // With no font for `serif` and `sans-serif`, WebKit gives text no height, and ATL would take it for hidden.
  font(
    "DejaVu fonts",
    "fonts-dejavu-core",
    ...["truetype/dejavu", "dejavu-sans-fonts", "dejavu", "TTF", "truetype"].map(
      (folder) => `${folder}/DejaVuSans.ttf`,
    ),
  ),
];

/** Pages work without these, so they are not worth asking for root on their own. */
const fontNeeds: Need[] = [
  font("Latin fonts", "fonts-liberation", "truetype/liberation"),
  font("CJK fonts", "fonts-noto-cjk", "opentype/noto/NotoSansCJK-Regular.ttc"),
  font("emoji", "fonts-noto-color-emoji", "truetype/noto/NotoColorEmoji.ttf"),
];

const testNeeds: Need[] = [
  ...["shellcheck", "zsh", "chromium", "curl", "jq", "openssl", "xauth"].map((name) => program(name)),
  program("pdftotext", "poppler-utils"),
  program("ps", "procps"),
  {
    name: "Python's manual",
    packages: ["python3-doc"],
    signs: ["3", "3.11", "3.12", "3.13"].map((version) => `/usr/share/doc/python${version}/html`),
  },
];

function isMet({ signs }: Need): boolean {
  return signs.some((path) => existsSync(path));
}

function unmet(needs: Need[]): Need[] {
  return needs.filter((need) => !isMet(need));
}

export function linuxPrerequisites(): Check[] {
  return browserNeeds.map((need) => ({
    name: need.name,
    ok: isMet(need),
    fix: `Run \`atl setup\`, or install ${need.packages.join(", ")}.`,
  }));
}

/** Installs the system packages that are missing, if any. */
export async function setUpLinux({ tests }: { tests: boolean }): Promise<void> {
  const missing = unmet([...browserNeeds, ...(tests ? testNeeds : [])]);
  if (missing.length === 0) return;
  if (isMet(apt)) missing.push(...unmet(fontNeeds));
  const packages = missing.flatMap((need) => need.packages);
  const names = missing.map(({ name }) => name).join(", ");
  if (!isMet(apt)) {
    const hint = `Install them with this system's package manager. Debian calls them: ${packages.join(" ")}.`;
    throw new AtlError("setup_failed", `Missing: ${names}.`, hint);
  }
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo"];
  const install = ["apt-get", "install", "--yes", "--no-install-recommends", ...packages];
  console.error(
    `ATL ${tests ? "and its tests need" : "drives WebKit on a virtual display, and needs"}: ${names}.`,
  );
  console.error(`Running: ${[...asRoot, ...install].join(" ")}`);
  const { execa } = await import("execa");
  const run = (command: string[]): Promise<{ failed: boolean }> => {
    const [file = "", ...words] = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", ...command];
    return execa(file, words, { stdio: ["inherit", 2, "inherit"], reject: false });
  };
  // One unreachable source fails the update, yet the packages may well come from another.
  await run(["apt-get", "update"]);
  if ((await run(install)).failed) {
    throw new AtlError("setup_failed", `Could not install ${names}.`, `As root, run: ${install.join(" ")}`);
  }
}
