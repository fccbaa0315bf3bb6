export * from "./apps.ts";
export * from "./display.ts";
export * from "./evidence.ts";
export * from "./services.ts";
