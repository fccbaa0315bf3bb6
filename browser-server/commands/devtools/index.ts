export { apis } from "./apis.ts";
export { consoleMessages as console } from "./console.ts";
export { fetchInPage as fetch } from "./fetch.ts";
export { listMocks, mock, unmock } from "./mocks.ts";
export { har, network, responseBody } from "./network.ts";
export { pagePerformance as performance } from "./performance.ts";
export { content, readURL, search } from "./content.ts";
