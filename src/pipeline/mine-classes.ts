/** Mines classes on this thread, and on more once the work left is worth their start. */

import { setImmediate } from "node:timers/promises";
import { serialize } from "node:v8";
import { addEffort } from "../mining/effort.ts";
import type { Spec } from "../mining/spec.ts";
import type { TrafficClass } from "../network/traffic.ts";
import { askHelpers, type Backlog, takeBatch } from "./helpers.ts";
import type { RunOptions } from "./run.ts";
import type { Batch, WorkerSetup } from "./worker.ts";

/** A worker must load the program, rebuild the network and warm up its compiler before it helps. */
const WORTH_WORKERS_MS = 1500;
/** The first classes run cold, and say little about the rest. */
const WARM_UP_MS = 250;
/** Classes times nodes. So much is worth workers whatever the pace, and they need not wait for it to be known. */
const LARGE = 250_000;
const SLICE_MS = 20;
const BATCH_MS = 40;
/** A worker gets more only between this thread's slices, and must not run out before. */
const BATCHES_IN_HAND = 4;
/** Each has a Z3 of its own, of 150 to 400 MB. */
const SOLVER_THREADS = 4;

export async function mineClasses(spec: Spec, classes: readonly TrafficClass[], options: RunOptions): Promise<void> {
  const isMissing = (trafficClass: TrafficClass) => !spec.store.get(spec.keyOf(trafficClass));
  const queue = [...new Map(classes.filter(isMissing).map((one) => [spec.keyOf(one), one])).values()];
  // One router's classes try the same scenarios, and a thread remembers what the underlay does in those.
  queue.sort((a, b) => (a.attached[0] ?? 0) - (b.attached[0] ?? 0));
  const total = queue.length;
  let done = 0;
  const backlog: Backlog = { classes: queue, front: 0, back: total, done: 0 };
  const isLarge = total * spec.network.nodes.length > LARGE;
  let each = 0;
  let stopWorkers: (() => void) | undefined;
  let stopHelpers: (() => void) | undefined;
  const started = performance.now();
  const usedBefore = process.cpuUsage();
  let sliceStarted = started;
  let earlier = { at: started, done };
  let latest = earlier;
  try {
    // Workers take from the back, and this thread from the front. Where they meet, whoever is first wins.
    for (const [index, trafficClass] of queue.entries()) {
      backlog.front = index + 1;
      if (!isMissing(trafficClass)) continue;
      spec.resultOf(trafficClass);
      done++;
      const now = performance.now();
      if (now - sliceStarted < SLICE_MS) continue;
      options.onProgress?.(Math.min(done + backlog.done, total), total);
      // The compiler warms up, so the latest classes say most about the next.
      if (now - latest.at >= WARM_UP_MS) [earlier, latest] = [latest, { at: now, done }];
      each = (now - earlier.at) / (done - earlier.done);
      const left = now - started > WARM_UP_MS ? each * (backlog.back - backlog.front) : 0;
      // On a busy machine a worker's start is as much slower as the mining is.
      const { user, system } = process.cpuUsage(usedBefore);
      const share = Math.min(1, (user + system) / 1000 / (now - started));
      const isLong = (now - started) * share > WARM_UP_MS && left * share > WORTH_WORKERS_MS;
      if ((isLarge || isLong) && options.jobs > 1 && options.workerFile)
        stopWorkers ??= await startWorkers(spec, backlog, options, () => Math.ceil(BATCH_MS / each));
      if (options.helpers && left / options.jobs > options.helpers.worthMs)
        stopHelpers ??= askHelpers(spec, backlog, options.helpers, each);
      if (stopWorkers ?? stopHelpers) await setImmediate();
      sliceStarted = performance.now();
    }
  } finally {
    stopWorkers?.();
    stopHelpers?.();
    options.onProgress?.(total, total);
  }
}

/** Returns the function that stops them. */
async function startWorkers(
  spec: Spec,
  backlog: Backlog,
  options: RunOptions,
  batchSize: () => number,
): Promise<() => void> {
  const { Piscina } = await import("piscina");
  const jobs = spec.miner.loop.effort.work.solver.steps > 0 ? Math.min(options.jobs, SOLVER_THREADS) : options.jobs;
  const threads = Math.min(jobs - 1, backlog.back - backlog.front);
  const { devices, cabling, fixed } = spec.network;
  // As an object, it would be encoded again for each thread.
  const workerData = serialize({ devices, cabling, fixed, options: spec.miner.options } satisfies WorkerSetup);
  const pool = new Piscina<TrafficClass[], Batch>({
    filename: options.workerFile,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: BATCHES_IN_HAND,
    workerData,
  });
  const feed = async () => {
    while (backlog.back > backlog.front) {
      const batch = takeBatch(backlog, batchSize());
      const { results, effort } = await pool.run(batch);
      if (batch.every((one) => spec.store.get(spec.keyOf(one)))) continue;
      addEffort(spec.miner.loop.effort, effort);
      for (const [i, trafficClass] of batch.entries()) spec.store.set(spec.keyOf(trafficClass), results[i]);
      backlog.done += batch.length;
    }
  };
  // This thread mines whatever a worker fails to, and so meets any real fault itself.
  pool.on("error", () => {});
  for (let i = 0; i < BATCHES_IN_HAND * threads; i++) feed().catch(() => {});
  return () => void pool.destroy();
}
