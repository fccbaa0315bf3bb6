import { Events } from "./events.ts";
import { EmergencyStop } from "./oversight/emergency-stop.ts";
import { Locks } from "./oversight/locks.ts";
import { Tasks } from "./oversight/tasks.ts";
import { Passwords } from "./passwords.ts";
import type { Settings } from "./settings.ts";

/** What the two ports share. */
export class Hub {
  readonly passwords = new Passwords();
  readonly events = new Events(this.passwords);
  readonly locks = new Locks();
  readonly tasks = new Tasks(this.events);
  readonly stop = new EmergencyStop(this.events);
  /** The session of a call that names none. */
  currentSession = "default";

  constructor(readonly settings: Settings) {}
}
