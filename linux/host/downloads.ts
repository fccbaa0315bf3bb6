import GLib from "gi://GLib";
import type WebKit from "gi://WebKit2?version=4.1";
import { options, tell } from "./pipe.ts";

const underWay = new Set<string>();

/** The page chooses the name, so it may neither leave the folder nor replace a file. */
function freePath(suggestedName: string): string {
  const name = suggestedName.replace(/^[.\s]+|[/\\\p{Cc}]/gu, "_") || "download";
  const [, stem = "", extension = ""] = /^(.*?)((?:\.tar)?\.\w{1,10})?$/su.exec(name) ?? [];
  const shortStem = Array.from(stem).slice(0, 55).join("");
  for (let copy = 1; ; copy++) {
    const path = `${options.downloadFolder}/${shortStem}${copy > 1 ? `-${copy}` : ""}${extension}`;
    if (!underWay.has(path) && !GLib.file_test(path, GLib.FileTest.EXISTS)) return path;
  }
}

export function save(download: WebKit.Download, page: number): void {
  const url = download.get_request().get_uri();
  let path = "";
  let error: string | undefined;
  tell({ event: "downloading", page, url });
  download.connect("decide-destination", (_download, suggestedName) => {
    GLib.mkdir_with_parents(options.downloadFolder, 0o700);
    path = freePath(suggestedName);
    underWay.add(path);
    download.set_destination(GLib.filename_to_uri(path, null));
    return true;
  });
  download.connect("received-data", () => {
    if (error !== undefined || download.get_received_data_length() <= options.maxDownloadBytes) return;
    error = `it is larger than ${options.maxDownloadBytes / 2 ** 30} GB`;
    download.cancel();
  });
  download.connect("failed", (_download, { message }) => void (error ??= message));
  download.connect("finished", () => {
    underWay.delete(path);
    tell({ event: "download", page, url, path, error });
  });
}
