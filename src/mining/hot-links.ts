/** The wires and risks to try next: if more failures can break a source's open policy, as few that take one of these can. */
import { ForwardingGraph } from "../policies/forwarding-graph.ts";
import { type Claim, LOAD_BALANCING } from "../policies/policy.ts";
import type { Forwarding } from "../routing/forwarding.ts";
import { IntList } from "../routing/int-list.ts";
import { UNREACHABLE } from "../routing/route-source.ts";
import type { Support } from "../routing/support.ts";
import { Behaviours, type Gateway, SHRINKS, SHRINKS_INSTALLED, UNKNOWN } from "./behaviours.ts";
import type { Ledger } from "./ledger.ts";
import type { Ways } from "./ways.ts";

const NARROW = 2;
/** Sources stop sharing a support once it is this many times as large as the first one's. */
const SHARED_GROWTH = 2;

/** What the bounds leave to search. */
export interface Scope {
  readonly ways: Ways;
  /** By source, the most failures that need trying. */
  readonly limits: Uint8Array;
  /**
   * Set where one protocol floods: by node, whether it only joins two links in series; and by source, whether it stays
   * in that protocol's reach up to its limit.
   */
  readonly series?: { readonly joints: Uint8Array; readonly sources: Uint8Array };
  /** By source, whether up to its limit it takes one path, which it keeps until that is cut. */
  readonly onePath?: Uint8Array;
}

export class HotLinks {
  /** Hot beside the last support. Only the loss of all of their carriers matters, so that is one step. */
  readonly gateways: Gateway[] = [];
  private readonly forwarding: Forwarding;
  private readonly support: Support;
  private readonly ties: ForwardingGraph;
  private readonly usesTies: boolean;
  private readonly reached = new IntList();
  private readonly walked: Int32Array;
  private readonly behaviours: Behaviours;
  /** The collection that further sources may add to, and the scenario that it was begun in. */
  private shared = { token: -1, epoch: 0, maxWires: 0 };

  constructor(
    private readonly graph: ForwardingGraph,
    private readonly ledger: Ledger,
    private readonly scope: Scope,
  ) {
    const k = scope.limits.reduce((most, limit) => Math.max(most, limit), 0);
    const { forwarding } = graph;
    const count = graph.size;
    this.forwarding = forwarding;
    this.support = forwarding.simulator.newSupport(k);
    const { nodes } = forwarding.network;
    const protocols = forwarding.lookup.tables.flatMap((table) => table.protocols);
    const installed = protocols.every((protocol) =>
      nodes.every(({ id }) => protocol.floor[id] === UNREACHABLE || protocol.installs(id) === "all"),
    );
    this.ties = installed ? graph : new ForwardingGraph(forwarding, true);
    this.usesTies = installed || scope.ways.isDense;
    this.walked = new Int32Array(count);
    this.behaviours = new Behaviours(this.ties, scope.ways, k);
  }

  /** The source's open policies must hold now. `more` is how many more failures there may be. */
  of(source: number, more: number): Support {
    if (this.gateways.length > 0) this.gateways.length = 0;
    this.support.k = this.forwarding.scenario.failures.length + more;
    const { scenario, steering } = this.forwarding;
    // After a failure, finding all of such a source's tied paths again costs more than it spares.
    if (this.scope.onePath?.[source] && (!this.usesTies || scenario.failed.length > 0)) this.addOnlyPath(source, more);
    else {
      const tied = !steering && this.graph.paths(source) > (this.usesTies ? 0 : 1) && this.ties.paths(source) > 0;
      if (!tied || !this.addForTies(source, more)) this.addEverythingOnPaths(source, more);
    }
    const { series } = this.scope;
    if (series?.sources[source]) this.keepLastOfSeries(source, series.joints);
    return this.support;
  }

  private addForTies(source: number, more: number): boolean {
    const behaviour = this.behaviours.of(source);
    // Before the only failure, sparing some of the few links of narrow paths costs more than trying them.
    const maxHops = more === 1 && this.forwarding.scenario.failed.length === 0 ? NARROW : 1;
    const found =
      behaviour === UNKNOWN
        ? this.addLeadIn(source, more)
        : this.addTiedPaths(source, maxHops) || this.addBottlenecks(source, more, behaviour);
    const { gateways } = this.behaviours;
    for (let i = 0; found && i < gateways.length; i++) {
      if (gateways[i].carriers) this.gateways.push(gateways[i]);
      else this.support.addPort(gateways[i].port);
    }
    return found;
  }

  /** Whichever link of a series fails, the routers on it become a dead end that no other route uses. So one will do. */
  private keepLastOfSeries(source: number, joints: Uint8Array): void {
    const { graph, support } = this;
    const { network, simulator } = this.forwarding;
    const { wires } = support;
    const { soleWire } = this.scope.ways;
    let kept = 0;
    for (let i = 0; i < wires.size; i++) {
      const wire = wires.items[i];
      const { arcs } = network.wires[wire];
      let spare = false;
      for (let j = 0; j < arcs.length && !spare; j++) {
        const joint = graph.headOf[arcs[j].id];
        if (!joints[joint] || joint === source || !simulator.ownsItsLink[arcs[j].id]) continue;
        graph.load(joint);
        const onward = graph.hops.items[graph.first[joint]];
        if (graph.last[joint] > graph.first[joint] + 1 || onward < 0 || !simulator.ownsItsLink[onward]) continue;
        spare = soleWire[onward] !== wire && support.has(soleWire[onward]);
      }
      if (!spare) wires.items[kept++] = wire;
    }
    wires.size = kept;
  }

  /** Only waypoints are open. Beyond the last of them, any tied path will do. */
  private addOnlyPath(source: number, more: number): void {
    const { ledger, graph, ties, behaviours } = this;
    const { first, hops, headOf, routerOf } = graph;
    const support = this.support.clear();
    const ahead = this.usesTies ? new Set<Claim>() : undefined;
    const start = ledger.first[source];
    for (let i = start; ahead && i < start + ledger.openCount[source]; i++) ahead.add(ledger.claims[ledger.open[i]]);
    for (let arc = hops.items[first[source]]; arc >= 0; arc = hops.items[first[headOf[arc]]]) {
      support.addArc(arc);
      const node = headOf[arc];
      if (!ahead?.delete(routerOf[node]) || ahead.size > 0) continue;
      if (ties.paths(node) === 0 || behaviours.of(node) === UNKNOWN || behaviours.gateways.length > 0) continue;
      this.spare(node, more, false);
      return;
    }
  }

  /**
   * While the routes of all nodes on the source's paths stay as they are, so do its policies. Sources mostly rest on the
   * same sessions and underlay, so before the last failure they share one collection. That adds no scenario.
   */
  private addEverythingOnPaths(source: number, more: number): void {
    const { support, shared } = this;
    const { epoch } = this.forwarding.scenario;
    const mayShare = more === 1 && !this.scope.series?.sources[source];
    const isOpen = shared.token === support.token && shared.epoch === epoch;
    const joins = mayShare && isOpen && support.wires.size <= shared.maxWires;
    if (!joins) support.clear();
    this.reach(this.graph, source, Number.POSITIVE_INFINITY);
    for (let i = 0; i < this.reached.size; i++) this.forwarding.support(this.reached.items[i], support);
    if (mayShare && !joins) this.shared = { token: support.token, epoch, maxWires: SHARED_GROWTH * support.wires.size };
  }

  /**
   * Pins the routes up to where shortest paths take over, such as a switch's static route to its gateway. From there
   * on, only bottlenecks are hot.
   */
  private addLeadIn(source: number, more: number): boolean {
    const { graph, ledger, ties, reached, walked } = this;
    let balances = false;
    for (let i = ledger.first[source]; i < ledger.first[source] + ledger.openCount[source]; i++) {
      const claim = ledger.claims[ledger.open[i]];
      if (!ties.holds(source, claim)) return false;
      balances ||= claim === LOAD_BALANCING;
    }
    const support = this.support.clear();
    const entries: number[] = [];
    reached.size = 0;
    reached.push(source);
    for (let at = 0; at < reached.size; at++) {
      const node = reached.items[at];
      if (this.behaviours.of(node) !== UNKNOWN) {
        entries.push(node);
        continue;
      }
      this.forwarding.support(node, support);
      // Paths that part here stay two while they deliver.
      if (graph.last[node] > graph.first[node] + 1) balances = false;
      for (let i = graph.first[node]; i < graph.last[node]; i++) {
        const hop = graph.hops.items[i];
        if (hop < 0 || walked[graph.headOf[hop]] === support.token) continue;
        walked[graph.headOf[hop]] = support.token;
        reached.push(graph.headOf[hop]);
      }
    }
    return entries.every(
      (entry) => (!balances || this.behaviours.of(entry) === SHRINKS_INSTALLED) && this.spare(entry, more, balances),
    );
  }

  /** Shortest paths rest on nothing but their own links. */
  private addTiedPaths(source: number, maxHops: number): boolean {
    const { ties, reached } = this;
    const support = this.support.clear();
    if (!this.reach(ties, source, maxHops)) return false;
    for (let at = 0; at < reached.size; at++) {
      const node = reached.items[at];
      for (let i = ties.first[node]; i < ties.last[node]; i++)
        if (ties.hops.items[i] >= 0) support.addArc(ties.hops.items[i]);
    }
    return true;
  }

  /** Fills `reached` with the nodes on the source's paths. Gives up at one with more than `maxHops`. */
  private reach(graph: ForwardingGraph, source: number, maxHops: number): boolean {
    const { reached, walked } = this;
    const { token } = this.support;
    reached.size = 0;
    reached.push(source);
    walked[source] = token;
    for (let at = 0; at < reached.size; at++) {
      const node = reached.items[at];
      graph.load(node);
      if (graph.last[node] - graph.first[node] > maxHops) return false;
      for (let i = graph.first[node]; i < graph.last[node]; i++) {
        const hop = graph.hops.items[i];
        if (hop < 0 || walked[graph.headOf[hop]] === token) continue;
        walked[graph.headOf[hop]] = token;
        reached.push(graph.headOf[hop]);
      }
    }
    return true;
  }

  /**
   * A policy that holds of all tied shortest paths holds until they are all cut, and load balancing until one is left.
   * A waypoint that holds by a tie-break needs the path up to it, and beyond it only some tied path.
   */
  private addBottlenecks(source: number, more: number, behaviour: number): boolean {
    const { ledger, graph, ties } = this;
    const start = ledger.first[source];
    const byTieBreak = new Set<Claim>();
    let balances = false;
    for (let i = start; i < start + ledger.openCount[source]; i++) {
      const claim = ledger.claims[ledger.open[i]];
      if (!ties.holds(source, claim)) byTieBreak.add(claim);
      balances ||= claim === LOAD_BALANCING;
    }
    if (balances && behaviour !== SHRINKS_INSTALLED) return false;
    if (byTieBreak.size > 0 && (behaviour === SHRINKS || graph.paths(source) > 1)) return false;
    const support = this.support.clear();
    let node = source;
    while (byTieBreak.size > 0) {
      const arc = graph.hops.items[graph.first[node]];
      support.addArc(arc);
      node = graph.headOf[arc];
      byTieBreak.delete(this.forwarding.simulator.routerOf[node]);
    }
    return this.spare(node, more, balances);
  }

  private spare(node: number, more: number, balances: boolean): boolean {
    return this.scope.ways.bottlenecks.spare(this.ties, node, more, balances, this.support);
  }
}
