import { ignoring } from "../core/errors.ts";
import { askXcode } from "./mac/start-up.ts";
import { findXcode } from "./mac/xcode.ts";
import { choose } from "./simulator/choice.ts";
import { isAtlsOwn, isLeased } from "./simulator/lease.ts";
import { listSimulators, titleOf } from "./simulator/list.ts";

export interface SimulatorSummary {
  title: string;
  name: string;
  platformVersion: string;
  udid: string;
  state: string;
  /** `atl serve` would take it now. */
  isDefault: boolean;
  inUse: boolean;
  madeByAtl: boolean;
}

/** For `atl devices`: newest first. */
export function describeSimulators(): Promise<SimulatorSummary[]> {
  return askXcode(async (deadline) => {
    const choice = await choose(undefined, await findXcode(deadline), deadline).catch(ignoring("ambiguous"));
    const chosen = choice && "simulator" in choice ? choice.simulator.udid : undefined;
    return Promise.all(
      (await listSimulators(deadline)).map(async (simulator) => {
        const { name, platformVersion, udid, state } = simulator;
        const use = {
          isDefault: udid === chosen,
          inUse: await isLeased(simulator),
          madeByAtl: isAtlsOwn(simulator),
        };
        return { title: titleOf(simulator), name, platformVersion, udid, state, ...use };
      }),
    );
  });
}
