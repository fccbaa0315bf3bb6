import type { InputKind } from "./screen/screen.ts";

/** The options of `atl serve` that commands consult. */
export interface Settings {
  /** The folder for all that ATL stores. */
  home: string;
  /** The kind of input used when a call does not choose. */
  input: InputKind;
  /** Schemes that may be opened although they are refused by default. */
  allowedSchemes: ("file" | "javascript")[];
  /** When not empty, pages and frames load only from these domains and their subdomains. */
  allowedDomains: string[];
  /** Every `evaluate` waits for a person's approval. */
  approveScripts: boolean;
  /** The search page, with `{query}` where the words go. */
  searchUrl: string;
}

export const defaultSettings: Omit<Settings, "home"> = {
  input: "real",
  allowedSchemes: [],
  allowedDomains: [],
  approveScripts: false,
  searchUrl: "https://html.duckduckgo.com/html/?q={query}",
};
