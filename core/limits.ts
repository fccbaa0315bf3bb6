/** Stated limits, each set above real use. Input past one is refused at once. */
export const limits = {
  bodyBytes: 16 * 1024 * 1024,
  jsonDepth: 64,
  jsonValues: 150_000,
  /** In one object. */
  jsonKeys: 10_000,
  timeoutSeconds: 3600,
  batchLength: 1000,
  /** A batch whose results pass this runs no more steps. */
  batchResultBytes: 32 * 1024 * 1024,
  queueDepth: 1000,
  tabs: 50,
  sessions: 16,
  screenshotPixels: 64_000_000,
  fileBytes: 64 * 1024 * 1024,
  downloadBytes: 2 * 1024 * 1024 * 1024,
  pathLength: 4096,
  pendingTasks: 100,
  eventSubscribers: 100,
  /** Unread bytes at which an event subscriber is dropped. */
  eventBacklogBytes: 4 * 1024 * 1024,
} as const;
