export { deleteCookies, getCookies, importCookies, setCookies } from "./cookies.ts";
export { clearState, loadState, saveState } from "./saved-state.ts";
export { storage } from "./storage.ts";
