/** A mining thread. */
import { deserialize } from "node:v8";
import { workerData } from "node:worker_threads";
import { type Effort, noEffort } from "../mining/effort.ts";
import { Miner, type MiningOptions } from "../mining/miner.ts";
import type { ClassResult } from "../mining/result.ts";
import type { Assumptions } from "../network/failure-model.ts";
import { buildNetwork, type Inventory } from "../network/network.ts";
import type { TrafficClass } from "../network/traffic.ts";

export interface WorkerSetup extends Inventory {
  readonly fixed: Assumptions;
  readonly options: MiningOptions;
}

export interface Batch {
  readonly results: readonly ClassResult[];
  readonly effort: Effort;
}

const { devices, cabling, fixed, options } = deserialize(workerData) as WorkerSetup;
const miner = new Miner(buildNetwork(devices, fixed, cabling), options);

export default (classes: readonly TrafficClass[]): Batch => {
  const effort = noEffort();
  miner.loop.effort = effort;
  return { results: classes.map((one) => miner.mine(one)), effort };
};
