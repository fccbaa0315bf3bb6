import { randomBytes } from "node:crypto";
import type { Deadline } from "../../core/deadline.ts";
import { ignoring } from "../../core/errors.ts";
import { claim, isClaimed } from "../mac/claim.ts";
import { onCrash } from "../mac/on-crash.ts";
import { askXcode, runStep } from "../mac/start-up.ts";
import { listSimulators, type Model, type Simulator } from "./list.ts";
import { simctl } from "./simctl.ts";

/** A simulator that no other ATL will drive until it is released. */
export interface Lease {
  simulator: Simulator;
  /** Deletes the simulator if ATL made it. One of the user's is left as it is. */
  release(): Promise<void>;
}

export function isAtlsOwn({ name }: Simulator): boolean {
  return /^ATL-[0-9a-f]{8} /.test(name);
}

/** ATL's own go by name, which is known before they exist: no sweep can meet one that is not yet claimed. */
function claimName(simulator: Simulator): string {
  return isAtlsOwn(simulator) ? simulator.name : simulator.udid;
}

export function isLeased(simulator: Simulator): Promise<boolean> {
  return isClaimed(claimName(simulator));
}

/** Gives `undefined` if another ATL has it. */
export async function leaseExisting(simulator: Simulator): Promise<Lease | undefined> {
  const release = await claim(claimName(simulator));
  return release && { simulator, release: () => Promise.resolve(release()) };
}

export function deleteSimulator({ udid, name }: Pick<Simulator, "udid" | "name">): Promise<void> {
  const step = { title: `Deleting ${name}`, seconds: 60, hint: `Run \`xcrun simctl delete ${udid}\`.` };
  return runStep(step, async (deadline) => {
    // It refuses if the simulator is not running.
    await simctl(["shutdown", udid], deadline).catch(ignoring("device_error"));
    await simctl(["delete", udid], deadline);
  });
}

/** It takes no deadline: a simulator whose making was cut short would have nobody to delete it. */
export async function leaseNew(model: Model, session: string): Promise<Lease> {
  const name = `ATL-${randomBytes(4).toString("hex")} ${session.replace(/[^\w.-]/g, "_")}`;
  const release = await claim(name);
  try {
    const udid = (
      await askXcode((deadline) => simctl(["create", name, model.deviceType, model.runtime], deadline))
    ).trim();
    const simulator = { ...model, udid, name, state: "Shutdown" };
    const dismiss = onCrash("deleteSimulator", udid);
    return { simulator, release: () => deleteSimulator(simulator).then(dismiss).finally(release) };
  } catch (error) {
    release?.();
    throw error;
  }
}

/** Deletes the simulators that ATL made and nobody holds, as after a power cut. Gives their names. */
export async function sweepAbandoned(deadline: Deadline): Promise<string[]> {
  const swept: string[] = [];
  for (const simulator of (await listSimulators(deadline)).filter(isAtlsOwn)) {
    const release = await claim(simulator.name);
    if (!release) continue;
    await deleteSimulator(simulator).finally(release);
    swept.push(simulator.name);
  }
  return swept;
}
