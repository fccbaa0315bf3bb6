export * from "./batch.ts";
export * from "./oversight.ts";
