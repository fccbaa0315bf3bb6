export { closeApp, openApp } from "./apps.ts";
export * from "./hardware.ts";
export * from "./keyboard.ts";
export * from "./links.ts";
export { appState, openBrowser } from "./mode.ts";
