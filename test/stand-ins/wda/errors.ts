const statuses = {
  "invalid argument": 400,
  "invalid element state": 400,
  "invalid selector": 400,
  "no such element": 404,
  "stale element reference": 404,
  "no such alert": 404,
  "invalid session id": 404,
  "unknown command": 404,
  "unknown error": 500,
  "session not created": 500,
  "unsupported operation": 500,
};

/** Becomes WebDriverAgent's error envelope. */
export class WdaError extends Error {
  readonly status: number;

  constructor(
    readonly error: keyof typeof statuses,
    message: string,
  ) {
    super(message);
    this.status = statuses[error];
  }
}
