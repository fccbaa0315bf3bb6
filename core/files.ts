import { randomBytes } from "node:crypto";
import { lstat, mkdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { AtlError, messageOf } from "./errors.ts";
import { limits } from "./limits.ts";
import { serversFolder } from "./server-record.ts";

type FileContent = string | Uint8Array | AsyncIterable<Uint8Array>;

function fileFailure(path: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof AtlError) throw error;
    if ((error as NodeJS.ErrnoException).code === "ENOENT") {
      throw new AtlError(
        "not_found",
        `There is no file at ${path}.`,
        "Paths are on the machine that runs ATL.",
      );
    }
    throw new AtlError(
      "file_error",
      `Could not use ${path}: ${messageOf(error)}.`,
      "Check the path, its permissions and the free space.",
    );
  };
}

/** Replaces a file whole or not at all, readable by its owner only. A symlink there is refused. */
export async function writeAtomically(path: string, data: FileContent): Promise<void> {
  const draft = join(dirname(path), `.${randomBytes(6).toString("hex")}.part`);
  try {
    if ((await lstat(path).catch(() => undefined))?.isSymbolicLink()) {
      throw new AtlError(
        "forbidden",
        `${path} is a symbolic link, and ATL does not write through one.`,
        "Choose another name.",
      );
    }
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, data, { mode: 0o600, flag: "wx", flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    fileFailure(path)(error);
  }
}

/** The real location of a path whose last parts may not exist yet. */
async function realLocation(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await realLocation(dirname(path)), basename(path)));
}

async function isInside(folder: string, path: string): Promise<boolean> {
  const [root, real] = await Promise.all([realLocation(folder), realLocation(path)]);
  return real === root || real.startsWith(root + sep);
}

/** Files that a caller names. Callers from other machines are confined to `files` in ATL's home. */
export class Files {
  readonly #onlyFolder: string | undefined;
  readonly #keyFolder: string;

  constructor(
    home: string,
    { confined, folder = join(home, "files") }: { confined: boolean; folder?: string },
  ) {
    this.#onlyFolder = confined ? folder : undefined;
    this.#keyFolder = serversFolder(home);
  }

  /** The absolute path, whether or not anything is there. */
  async resolve(path: string): Promise<string> {
    if (path.includes("\0") || path.length > limits.pathLength) {
      throw new AtlError("bad_request", "The path is too long or holds a NUL.", "Check the path.");
    }
    const absolute = resolve(this.#onlyFolder ?? ".", path);
    if (this.#onlyFolder && !(await isInside(this.#onlyFolder, absolute))) {
      throw new AtlError(
        "forbidden",
        `${path} is outside the folder that remote callers may use.`,
        `Use a path inside ${this.#onlyFolder}.`,
      );
    }
    if (await isInside(this.#keyFolder, absolute)) {
      throw new AtlError("forbidden", "That folder holds ATL's keys.", "Choose another path.");
    }
    return absolute;
  }

  /** The absolute path of a file or folder that must be there. */
  async existing(path: string): Promise<string> {
    const absolute = await this.resolve(path);
    await stat(absolute).catch(fileFailure(path));
    return absolute;
  }

  async read(path: string): Promise<Buffer> {
    const absolute = await this.resolve(path);
    const entry = await stat(absolute).catch(fileFailure(path));
    if (!entry.isFile()) throw new AtlError("bad_file", `${path} is not a regular file.`, "Name a file.");
    if (entry.size > limits.fileBytes) {
      throw new AtlError(
        "too_large",
        `${path} is over the limit of ${limits.fileBytes} bytes.`,
        "Use a smaller file.",
      );
    }
    return readFile(absolute).catch(fileFailure(path));
  }

  async readText(path: string): Promise<string> {
    return new TextDecoder().decode(await this.read(path));
  }

  /** Gives the absolute path. */
  async write(path: string, data: FileContent): Promise<string> {
    const absolute = await this.resolve(path);
    await writeAtomically(absolute, data);
    return absolute;
  }
}
