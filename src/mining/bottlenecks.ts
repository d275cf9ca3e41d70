import type { Risk } from "../network/failure-model.ts";
import type { Wire } from "../network/topology.ts";
import type { ForwardingGraph } from "../policies/forwarding-graph.ts";
import { IntList } from "../routing/int-list.ts";
import { NEVER, type Scenario } from "../routing/scenario.ts";
import type { Simulator } from "../routing/simulator.ts";
import type { Support } from "../routing/support.ts";

/** In place of the only wire of an arc. */
export const SEVERAL_WIRES = -1;
const UNUSED = -2;

/**
 * Finds the wires and risks without which a node keeps some of its paths, in a forwarding graph where all of them
 * deliver. It sends one unit of flow more than there are failures to come. What carries more units than it takes
 * failures to cut is hot, and otherwise f failures end at most f units.
 */
export class Bottlenecks {
  private readonly scenario: Scenario;
  private readonly hasRisks: boolean;
  private readonly flow: Int32Array;
  /** By arc, the run in which it was on a cut that stopped the flow, and was let carry any amount. */
  private readonly widenedIn: Int32Array;
  private readonly load: Int32Array;
  private readonly seen: Int32Array;
  private readonly used = new IntList();
  /** Those of `used` that lead to a node are `firstIn[node]`, `nextIn` of that, and so on up to -1. */
  private readonly firstIn: Int32Array;
  private readonly nextIn: Int32Array;
  private readonly tailOf: Int32Array;
  private readonly loaded = new IntList();
  private readonly reached = new IntList();
  private run = 0;
  private visit = 0;
  /** No arc needs to carry more. */
  private most = 0;
  private graph!: ForwardingGraph;

  /** One serves all classes of a simulator. */
  constructor(
    { network, scenario, backwards }: Simulator,
    private readonly soleWire: Int32Array,
  ) {
    this.scenario = scenario;
    this.hasRisks = scenario.model.risks.length > 0;
    this.flow = new Int32Array(network.arcs.length);
    this.widenedIn = new Int32Array(network.arcs.length);
    this.load = new Int32Array(network.wires.length);
    this.seen = new Int32Array(network.nodes.length);
    this.firstIn = new Int32Array(network.nodes.length).fill(-1);
    this.nextIn = new Int32Array(network.arcs.length).fill(UNUSED);
    this.tailOf = backwards.heads;
  }

  /**
   * Adds what must be hot for one path, or for two if it `balances`, to outlast `more` failures. Returns false where
   * the two might be one and the same.
   */
  spare(graph: ForwardingGraph, source: number, more: number, balances: boolean, support: Support): boolean {
    this.graph = graph;
    this.run++;
    this.most = more + 1;
    // The units that one path may have. One more than that must be left.
    let width = 0;
    for (let i = graph.first[source]; balances && i < graph.last[source]; i++) {
      width = Math.max(width, this.capacity(graph.hops.items[i]));
    }
    // An arc that all paths cross would stop the flow by itself.
    for (let node = source; node !== graph.size; node = graph.after(node)) {
      const arc = graph.hops.items[graph.first[node]];
      if (arc >= 0 && graph.last[node] === graph.first[node] + 1) this.widenedIn[arc] = this.run;
    }
    for (let left = more + 1 + width; left > 0; ) {
      this.visit++;
      this.reached.size = 0;
      const sent = this.augment(source, left);
      if (sent === 0) this.widenCut();
      left -= sent;
    }
    this.visit++;
    const distinct = !balances || !this.hasPathWider(source, width);
    this.addOverloaded(source, support);
    return distinct;
  }

  private capacity(arc: number): number {
    if (this.widenedIn[arc] === this.run) return NEVER;
    const wire = this.soleWire[arc];
    let least = this.most;
    if (wire !== SEVERAL_WIRES) return Math.min(least, this.strength(wire));
    for (const { id } of this.scenario.pathOf(arc)) least = Math.min(least, this.strength(id));
    return least;
  }

  private strength(wire: number): number {
    return this.hasRisks && this.scenario.model.risksAt(wire).length > 0 ? 1 : this.scenario.toCut(wire);
  }

  /** Sends at most `amount` along one path, and returns how much. */
  private augment(node: number, amount: number): number {
    const { graph, flow, seen, visit, firstIn, nextIn } = this;
    seen[node] = visit;
    this.reached.push(node);
    for (let i = graph.first[node], end = graph.last[node]; i < end; i++) {
      const arc = graph.hops.items[i];
      if (arc < 0) return amount;
      const head = graph.headOf[arc];
      const room = seen[head] === visit ? 0 : this.capacity(arc) - flow[arc];
      const sent = room > 0 ? this.augment(head, Math.min(room, amount)) : 0;
      if (sent === 0) continue;
      if (nextIn[arc] === UNUSED) {
        this.used.push(arc);
        nextIn[arc] = firstIn[head];
        firstIn[head] = arc;
      }
      flow[arc] += sent;
      return sent;
    }
    // Back along an arc that has flow.
    for (let arc = firstIn[node]; arc >= 0; arc = nextIn[arc]) {
      const tail = this.tailOf[arc];
      const sent = flow[arc] === 0 || seen[tail] === visit ? 0 : this.augment(tail, Math.min(amount, flow[arc]));
      flow[arc] -= sent;
      if (sent > 0) return sent;
    }
    return 0;
  }

  private widenCut(): void {
    const { graph, reached } = this;
    for (let at = 0; at < reached.size; at++) {
      const node = reached.items[at];
      for (let i = graph.first[node]; i < graph.last[node]; i++) {
        const arc = graph.hops.items[i];
        if (this.seen[graph.headOf[arc]] !== this.visit) this.widenedIn[arc] = this.run;
      }
    }
  }

  private hasPathWider(node: number, width: number): boolean {
    const { graph } = this;
    if (this.seen[node] === this.visit) return false;
    this.seen[node] = this.visit;
    for (let i = graph.first[node]; i < graph.last[node]; i++) {
      const arc = graph.hops.items[i];
      if (arc < 0 || (this.flow[arc] > width && this.hasPathWider(graph.headOf[arc], width))) return true;
    }
    return false;
  }

  /** Clears the flow. */
  private addOverloaded(source: number, support: Support): void {
    const { flow, used, load, loaded, scenario } = this;
    if (this.hasRisks) this.addOverloadedRisks(source, support);
    while (used.size > 0) {
      const arc = used.pop();
      this.nextIn[arc] = UNUSED;
      this.firstIn[this.graph.headOf[arc]] = -1;
      if (flow[arc] === 0) continue;
      if (this.soleWire[arc] !== SEVERAL_WIRES) this.addLoad(this.soleWire[arc], flow[arc]);
      else for (const { id } of scenario.pathOf(arc)) this.addLoad(id, flow[arc]);
      flow[arc] = 0;
    }
    while (loaded.size > 0) {
      const wire = loaded.pop();
      if (load[wire] > scenario.toCut(wire)) support.addWire(scenario.topology.wires[wire]);
      load[wire] = 0;
    }
  }

  private addLoad(wire: number, units: number): void {
    if (this.load[wire] === 0) this.loaded.push(wire);
    this.load[wire] += units;
  }

  private addOverloadedRisks(source: number, support: Support): void {
    const { model, topology } = this.scenario;
    const risksAt = ({ id }: Wire) => model.risksAt(id);
    const loads = new Map<Risk, number>();
    for (const arc of this.used.toArray()) {
      const { id, router } = topology.arcs[arc].from.node;
      for (const risk of new Set(this.scenario.pathOf(arc).flatMap(risksAt))) {
        // What leaves a router was counted as it came in.
        if (id === source || !risk.routers.includes(router)) loads.set(risk, (loads.get(risk) ?? 0) + this.flow[arc]);
      }
    }
    for (const [risk, units] of loads) if (units > 1) support.addRisk(risk);
  }
}
