import type { Clock } from "../model/clock.ts";
import { memo } from "../model/collections.ts";
import type { Destination } from "../network/destinations.ts";
import type { Network } from "../network/network.ts";
import type { KnownPrefix } from "../network/prefix-index.ts";
import { type DestinationTraffic, prefixesOf, type TrafficClass, TrafficSplitter } from "../network/traffic.ts";
import { describePackets } from "../packets/describe.ts";
import type { PacketSet, PacketSpace } from "../packets/packet-space.ts";
import { HiddenStates } from "../routing/hidden-states.ts";
import { UNSTABLE } from "../routing/hops.ts";
import { findOscillations, type Oscillation } from "../routing/routing-tables.ts";
import type { Miner } from "./miner.ts";
import type { ClassResult } from "./result.ts";
import { usableArcs } from "./usable-arcs.ts";

/** Results by `Miner.keyOf`. Any number of specs may share one. */
export interface ResultStore {
  get(key: string): ClassResult | undefined;
  set(key: string, result: ClassResult): void;
}

/** By destination, the keys of its classes in order. */
export type ClassKeys = ReadonlyMap<string, readonly string[]>;

/** What one network guarantees. Each part is worked out when it is first read, unless the store has it. */
export class Spec {
  readonly network: Network;
  /** Destinations that there was no time to mine. `destinations` leaves them out. */
  readonly unreached = new Set<string>();
  private readonly splitter: TrafficSplitter;
  private readonly byName: ReadonlyMap<string, Destination>;
  private readonly split = new Map<Destination, DestinationTraffic | null>();
  private readonly keys = new Map<TrafficClass, string>();
  private adopted: ClassKeys | undefined = undefined;
  private readonly hidden: HiddenStates;
  private readonly descriptions = new Map<string, string>();

  constructor(
    readonly miner: Miner,
    readonly space: PacketSpace,
    readonly store: ResultStore,
  ) {
    this.network = miner.network;
    this.hidden = new HiddenStates(miner.simulator);
    this.splitter = new TrafficSplitter(this.network, space, (prefix) => usableArcs(miner.simulator, prefix));
    this.byName = new Map(this.network.destinations.map((destination) => [destination.name, destination]));
  }

  get clock(): Clock {
    return this.miner.simulator.scenario.clock;
  }

  destination(name: string): DestinationTraffic | undefined {
    const found = this.byName.get(name);
    return (found && memo(this.split, found, () => this.splitOf(found) ?? null)) ?? undefined;
  }

  private splitOf(destination: Destination): DestinationTraffic | undefined {
    const split = this.splitter.split(destination);
    const keys = this.adopted?.get(destination.name);
    if (split && keys) for (let i = 0; i < keys.length; i++) this.keys.set(split.traffic[i].trafficClass, keys[i]);
    return split;
  }

  /** `keys` must be from a spec of the very same network and options. Call it before any destination is read. */
  adoptKeys(keys: ClassKeys): void {
    this.adopted = keys;
  }

  /** For the destinations whose keys are all known. */
  classKeys(): ClassKeys {
    const known = new Map(this.adopted);
    this.split.forEach((split, { name }) => {
      const keys = known.has(name) ? undefined : split?.traffic.map(({ trafficClass }) => this.keys.get(trafficClass));
      if (keys?.every((key) => key !== undefined)) known.set(name, keys);
    });
    return known;
  }

  destinations(): DestinationTraffic[] {
    return this.network.destinations.flatMap(({ name }) => (!this.unreached.has(name) && this.destination(name)) || []);
  }

  countClasses(): number {
    const count = (name: string) => (this.adopted?.get(name) ?? this.destination(name)?.traffic)?.length ?? 0;
    return this.network.destinations.reduce((sum, { name }) => sum + (this.unreached.has(name) ? 0 : count(name)), 0);
  }

  keyOf(trafficClass: TrafficClass): string {
    return memo(this.keys, trafficClass, () => {
      this.clock.check();
      return this.miner.keyOf(trafficClass);
    });
  }

  /** Whether each of the destination's classes has been mined, if only in part. */
  hasResults(name: string): boolean {
    const isMined = (key: string | undefined) => key !== undefined && this.store.get(key) !== undefined;
    return this.destination(name)?.traffic.every(({ trafficClass }) => isMined(this.keys.get(trafficClass))) ?? true;
  }

  resultOf(trafficClass: TrafficClass): ClassResult {
    const key = this.keyOf(trafficClass);
    let result = this.store.get(key);
    if (!result) {
      this.clock.check();
      result = this.miner.mine(trafficClass);
      this.store.set(key, result);
    }
    return result;
  }

  /** Whether it may have stable states that were not examined. Its results may then hold only in those that were. */
  isOrderDependent(destination: DestinationTraffic | undefined): boolean {
    const { planner } = this.miner.simulator;
    return (destination?.traffic ?? []).some(({ trafficClass }) => {
      const prefixes = this.prefixesOf(trafficClass);
      if (prefixes.some((known) => this.hidden.mayHave(known))) return true;
      if (!prefixes.some((known) => planner.plan(known).disputed)) return false;
      const result = this.clock.attempt("searches", () => this.resultOf(trafficClass));
      return !result || result.unexamined;
    });
  }

  /** Whether routing to it has several stable states with no failure. */
  hasSeveralStates({ traffic }: DestinationTraffic): boolean {
    return traffic.some(({ trafficClass }) => this.resultOf(trafficClass).dataPlane.oneOfSeveral);
  }

  /** Those whose tables forward the class's packets, at any stage. */
  prefixesOf(trafficClass: TrafficClass): KnownPrefix[] {
    return (trafficClass.stages ?? [trafficClass]).flatMap((stage) => prefixesOf(this.network, stage));
  }

  /** The prefixes whose routing never settles. A class that has been read shows that of its own prefix. */
  oscillations(): Oscillation[] {
    const settled = [...this.keys].filter(
      ([, key]) => this.store.get(key)?.dataPlane.next.includes(UNSTABLE) === false,
    );
    const known = settled.map(([{ prefix }]) => this.network.prefixes.get(prefix));
    return findOscillations(this.miner.simulator, new Set(known));
  }

  describe(packets: PacketSet, within: PacketSet): string {
    if (packets === within) return "any";
    return memo(this.descriptions, `${packets} ${within}`, () => describePackets(this.space, packets, within));
  }
}
