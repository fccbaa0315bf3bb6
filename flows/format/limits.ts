/** The version of the format that this ATL reads and writes. */
export const formatVersion = 1;

export const flowLimits = {
  fileBytes: 1024 * 1024,
  nesting: 32,
  /** In one file, with its aliases written out. */
  values: 100_000,
  includeDepth: 16,
  /** In one flow, with its includes written out. */
  steps: 10_000,
  /** In one flow, with its aliases, includes and variables written out. */
  characters: 8 * 1024 * 1024,
} as const;
