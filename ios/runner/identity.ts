/** The app in which Xcode wraps WebDriverAgent's tests. */
export const runnerBundleId = "com.facebook.WebDriverAgentRunner.xctrunner";
export const runnerProcessName = "WebDriverAgentRunner-Runner";
