/** What each node does with the packets of one class, in the simulator's current scenario. */
import { memo } from "../model/collections.ts";
import type { Network } from "../network/network.ts";
import type { Stage } from "../network/stages.ts";
import type { Port } from "../network/topology.ts";
import { prefixesOf, type TrafficClass } from "../network/traffic.ts";
import { prefixKey } from "../packets/prefix.ts";
import { DELIVERED, DENIED, type HopList, isOnto, leavesByPort, NO_ROUTE, portOfHop } from "./hops.ts";
import type { Lookup } from "./lookup.ts";
import type { Scenario } from "./scenario.ts";
import type { Simulator } from "./simulator.ts";
import { Steering } from "./steering.ts";
import type { Support } from "./support.ts";

const MARKS = 2048;

export class Forwarding {
  readonly network: Network;
  readonly scenario: Scenario;
  readonly lookup: Lookup;
  /** By arc. */
  readonly blocked: Uint8Array;
  /** Whether any arc is blocked. */
  readonly isFiltered: boolean;
  /** For a class with stages. `route` and `outcome` then speak only of the tables, and of packets as they start. */
  readonly steering: Steering | undefined;
  private readonly marks: Uint8Array;
  private readonly receivers: readonly Port[];
  /** By node, whether it has one of `receivers`. */
  private readonly mayReceive: Uint8Array;

  constructor(
    readonly simulator: Simulator,
    readonly trafficClass: TrafficClass,
    lookup = simulator.lookup(prefixesOf(simulator.network, trafficClass)),
  ) {
    const { network, scenario } = simulator;
    this.network = network;
    this.scenario = scenario;
    this.marks = simulator.context.shared(dropRepeats, () => new Uint8Array(MARKS));
    this.lookup = lookup;
    this.blocked = new Uint8Array(network.arcs.length);
    for (const arc of trafficClass.blockedArcs) this.blocked[arc] = 1;
    this.isFiltered = trafficClass.blockedArcs.length > 0;
    this.receivers = trafficClass.receivers.map((port) => network.ports[port]);
    this.mayReceive = new Uint8Array(network.nodes.length);
    for (const { node } of this.receivers) this.mayReceive[node.id] = 1;
    const { stages } = trafficClass;
    this.steering = stages && new Steering(simulator, stages, this.forStages(stages));
  }

  /** Appends where routing sends the packets, filters aside: at least one hop, and none twice. */
  route(node: number, hops: HopList, ties: boolean): void {
    const start = hops.size;
    if (this.mayReceive[node] && this.receiverAt(node)) hops.push(DELIVERED);
    else this.lookup.forward(node, hops, ties);
    const count = hops.size - start;
    if (count === 0) hops.push(NO_ROUTE);
    else if (count > 1) dropRepeats(hops, start, this.marks);
  }

  /** What comes of a hop: the arc that the packets cross, or how they end. */
  outcome(hop: number): number {
    if (hop >= 0) return this.blocked[hop] ? DENIED : hop;
    if (!leavesByPort(hop)) return hop;
    const port = portOfHop(hop);
    if (this.trafficClass.exits.includes(port)) return DELIVERED;
    // From another VRF, by a leaked route.
    if (isOnto(hop) && this.trafficClass.receivers.includes(port)) return DELIVERED;
    return this.trafficClass.closedExits.includes(port) ? DENIED : NO_ROUTE;
  }

  /** For a packet to a router's own address on a shared subnet: the hop across that subnet. */
  towardReceiver(hop: number): number {
    if (!isOnto(hop)) return hop;
    const { arcs } = this.network.ports[portOfHop(hop)];
    return arcs.find(({ id, to }) => this.receivers.includes(to) && !this.scenario.arcDown[id])?.id ?? hop;
  }

  /** With stages, it takes any vertex. */
  support(node: number, support: Support): void {
    const receiver = this.mayReceive[node] ? this.receiverAt(node) : undefined;
    if (this.steering) this.steering.decide(node, support);
    else if (receiver) support.addPort(receiver.id);
    else this.lookup.support(node, support);
  }

  /** Stages with one destination share their routes. */
  private forStages(stages: readonly Stage[]): Forwarding[] {
    const { simulator, network } = this;
    const keyOf = ({ prefix, attachment }: Stage) => `${prefixKey(prefix)} ${attachment}`;
    const lookups = new Map([[keyOf(stages[0]), this.lookup]]);
    const lookupOf = (stage: Stage) => memo(lookups, keyOf(stage), () => simulator.lookup(prefixesOf(network, stage)));
    return stages.map((stage) => new Forwarding(simulator, stage, lookupOf(stage)));
  }

  private receiverAt(node: number): Port | undefined {
    return this.receivers.find((port) => port.node.id === node && !this.scenario.portDown[port.id]);
  }
}

/** `marks` is all zeros, before and after. A hop is compared with the earlier ones only if one of them shares its mark. */
function dropRepeats(hops: HopList, start: number, marks: Uint8Array): void {
  const { items } = hops;
  let kept = start;
  for (let i = start; i < hops.size; i++) {
    const mark = items[i] & (MARKS - 1);
    let earlier = marks[mark] ? start : kept;
    while (earlier < kept && items[earlier] !== items[i]) earlier++;
    if (earlier === kept) items[kept++] = items[i];
    marks[mark] = 1;
  }
  for (let i = start; i < kept; i++) marks[items[i] & (MARKS - 1)] = 0;
  hops.size = kept;
}
