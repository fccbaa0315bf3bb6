export { getTitle, getURL, goBack, goForward, goto, reload, waitForNavigation } from "./navigation.ts";
export { closeSession, createSession, listSessions, switchSession } from "./sessions.ts";
export { closeTab, context, focusTab, listTabs, openTab } from "./tabs.ts";
