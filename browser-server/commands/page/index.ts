export * from "./evaluate.ts";
export * from "./files.ts";
export * from "./input.ts";
export * from "./reading.ts";
export * from "./waiting.ts";
