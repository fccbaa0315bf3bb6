/** Every way a call can fail, with what it means. The reference is generated from this table. */
export const errorCodes = {
  bad_request: "The body or a parameter is not valid.",
  unknown_method: "This port has no such command or route.",
  unauthorized: "The token or key is missing or wrong.",
  forbidden: "A safety rule refuses the request, URL or path.",
  too_large: "The input or its result is past a stated size limit.",
  limit_reached: "There are too many queued commands, tabs, sessions or the like.",
  not_found: "No such element, tab, session, dialog, app or file.",
  already_exists: "Something of that name is already there.",
  ambiguous: "Several things match equally well; the reply lists them.",
  stale_ref: "The element that the ref or mark named is gone.",
  not_actionable: "The element is disabled, hidden, covered or of the wrong kind.",
  value_rejected: "The control does not hold the value that it was given.",
  expectation_failed: "An `expect` did not hold in time.",
  input_lost: "Input was sent, but the screen never received it.",
  navigation_failed: "The page did not load.",
  request_failed: "A request made for the caller did not complete.",
  script_error: "The caller's script threw.",
  dialog_open: "A dialog blocks the screen until `dialog` answers it.",
  timeout: "The deadline passed.",
  cancelled: "The caller hung up.",
  no_device: "No browser, simulator or runner is there to drive.",
  device_lost: "The browser, runner or connection went away during the command.",
  device_error: "The device refused the request; the message has its words.",
  page_crashed: "The page's process ended.",
  page_hung: "The page stopped responding.",
  app_crashed: "The app ended on its own.",
  app_frozen: "The app stopped responding.",
  runner_stuck: "The XCTest runner is still busy with an earlier request.",
  session_lost: "The runner or Appium server dropped ATL's session.",
  unreadable_screen: "The device returned no usable tree for the screen.",
  bad_file: "A file's content is not in the expected format.",
  file_error: "A file could not be read or written.",
  setup_failed: "A prerequisite is missing, or a build or start failed.",
  no_server: "The client could not reach ATL.",
  unsupported: "This backend cannot do that; the message says why.",
  locked: "Another agent holds the tab's lock.",
  denied: "A person declined the request.",
  stopped: "An emergency stop is in force.",
  atl_bug: "A fault in ATL itself, with HTTP status 500. Please report it.",
} as const;

export type ErrorCode = keyof typeof errorCodes;

export class AtlError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** What the caller can do next. */
    readonly hint?: string,
    /** More fields for the failure envelope, such as `candidates`. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  with(details: Record<string, unknown>): AtlError {
    return new AtlError(this.code, this.message, this.hint, { ...this.details, ...details });
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is AtlError {
  return error instanceof AtlError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `.catch(...)`: these failures give `undefined`, and all others pass on. */
export function ignoring(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  };
}
