/** The reader bundle: code that runs in a page only when a command asks for it. */
export { request } from "./request.ts";
export { searchResults } from "./search-results.ts";
export { timings } from "./timings.ts";
