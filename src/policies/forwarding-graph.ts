/** What the forwarding graph of one class guarantees, worked out only for the nodes that a source can reach. */
import { memo } from "../model/collections.ts";
import type { Forwarding } from "../routing/forwarding.ts";
import { DELIVERED, HopList } from "../routing/hops.ts";
import { IntList } from "../routing/int-list.ts";
import type { Scenario } from "../routing/scenario.ts";
import { type Claim, ISOLATION, LOAD_BALANCING, REACHABILITY } from "./policy.ts";

export class ForwardingGraph {
  /** Node `n` has the hops `first[n]` to `last[n] - 1`, once `load(n)` has run in this scenario. */
  readonly hops = new HopList();
  readonly first: Int32Array;
  readonly last: Int32Array;
  /** By hop, the node that it leads to. A hop is an arc, but in a class with stages it is that node itself. */
  readonly headOf: Int32Array;
  /** How many nodes it has, and how many of the first are sources. Only a class with stages has more than its network. */
  readonly size: number;
  readonly sources: number;
  readonly routerOf: Int32Array;

  private readonly scenario: Scenario;
  private epoch = 0;
  private readonly sink: number;
  private readonly loadedIn: Int32Array;
  private readonly countedIn: Int32Array;
  private readonly counts: Uint8Array;
  /** The nearest node that all of a node's paths cross, and how many such nodes there are. */
  private readonly dominator: Int32Array;
  private readonly depth: Int32Array;
  private readonly undeliverableIn: Int32Array;
  private readonly open = new IntList();
  /** By router, the last call of `markWaypoints` that met it. */
  private readonly crossed: Int32Array;
  private marks = 0;
  private markedFor = -1;
  /** With stages, by node, the routers that all of its paths cross after it. */
  private readonly beyond = new Map<number, readonly number[]>();

  /** With `ties`, the graph has every path that is as good as the installed one. */
  constructor(
    readonly forwarding: Forwarding,
    private readonly ties = false,
  ) {
    const { network, simulator, steering } = forwarding;
    this.scenario = forwarding.scenario;
    this.size = this.sink = (steering?.vertices ?? network.nodes).length;
    this.sources = steering?.sources ?? this.size;
    this.headOf = steering ? Int32Array.from(steering.vertices.keys()) : simulator.headOf;
    this.routerOf = steering ? Int32Array.from(steering.vertices, ({ node }) => node.router) : simulator.routerOf;
    const byNode = () => new Int32Array(this.size + 1);
    this.first = byNode();
    this.last = byNode();
    this.loadedIn = byNode();
    this.countedIn = byNode();
    this.dominator = byNode();
    this.depth = byNode();
    this.undeliverableIn = byNode();
    this.crossed = byNode();
    this.counts = new Uint8Array(this.size);
  }

  holds(source: number, claim: Claim): boolean {
    if (claim === ISOLATION) return !this.mayDeliver(source);
    const paths = this.paths(source);
    if (paths === 0 || claim === REACHABILITY) return paths > 0;
    if (claim === LOAD_BALANCING) return paths > 1;
    if (this.markedFor !== source) this.markWaypoints(source);
    return this.crossed[claim] === this.marks;
  }

  /** 0 unless every path delivers; otherwise 1, or 2 for two paths and more. */
  paths(node: number): number {
    if (this.epoch !== this.scenario.epoch) this.catchUp();
    return this.countedIn[node] === this.epoch ? this.counts[node] : this.count(node);
  }

  /** The nearest node that all of this one's paths cross, or `size`. It must have `paths`. */
  after(node: number): number {
    return this.dominator[node];
  }

  /**
   * Appends the routers that all of the node's paths cross, in order, if their number in `barred` is below the node's.
   * It raises that number, so each comes once. The node must have `paths`.
   */
  addWaypoints(source: number, barred: Int32Array, waypoints: number[]): void {
    const { dominator, routerOf, sink } = this;
    const steered = this.forwarding.steering && this.routersBeyond(source);
    for (let i = 0, node = dominator[source]; steered ? i < steered.length : node !== sink; i++) {
      const router = steered ? steered[i] : routerOf[node];
      node = dominator[node];
      if (barred[router] >= source) continue;
      barred[router] = source;
      waypoints.push(router);
    }
  }

  load(node: number): void {
    if (this.epoch !== this.scenario.epoch) this.catchUp();
    if (this.loadedIn[node] !== this.epoch) this.fetch(node);
  }

  private fetch(node: number): void {
    this.loadedIn[node] = this.epoch;
    const { hops, forwarding } = this;
    const start = hops.size;
    if (forwarding.steering) forwarding.steering.route(node, hops);
    else {
      forwarding.route(node, hops, this.ties);
      const { items, size } = hops;
      for (let i = start; i < size; i++)
        if (items[i] < 0 || forwarding.isFiltered) items[i] = forwarding.outcome(items[i]);
    }
    this.first[node] = start;
    this.last[node] = hops.size;
  }

  private catchUp(): void {
    this.epoch = this.scenario.epoch;
    this.hops.size = 0;
    this.markedFor = -1;
    if (this.beyond.size > 0) this.beyond.clear();
  }

  private count(node: number): number {
    const { counts, dominator, depth, countedIn, epoch, hops } = this;
    countedIn[node] = epoch;
    // A path that comes back here is a loop, and finds 0.
    counts[node] = 0;
    if (this.loadedIn[node] !== epoch) this.fetch(node);
    let total = 0;
    let common = -1;
    for (let i = this.first[node], end = this.last[node]; i < end; i++) {
      const hop = hops.items[i];
      let next = hop >= 0 ? this.headOf[hop] : this.sink;
      const paths = hop < 0 ? Number(hop === DELIVERED) : countedIn[next] === epoch ? counts[next] : this.count(next);
      if (paths === 0) return 0;
      total += paths;
      if (common < 0) common = next;
      while (common !== next) {
        if (depth[common] > depth[next]) common = dominator[common];
        else next = dominator[next];
      }
    }
    dominator[node] = common;
    depth[node] = depth[common] + 1;
    const paths = total > 1 ? 2 : 1;
    counts[node] = paths;
    return paths;
  }

  private markWaypoints(source: number): void {
    this.markedFor = source;
    this.marks++;
    const { crossed, dominator, routerOf, marks, sink } = this;
    if (this.forwarding.steering) this.markAll(this.routersBeyond(source));
    else for (let node = dominator[source]; node !== sink; node = dominator[node]) crossed[routerOf[node]] = marks;
  }

  private markAll(routers: readonly number[]): void {
    for (const router of routers) this.crossed[router] = this.marks;
  }

  /** Paths may cross one router at different nodes, none of which is a dominator. */
  private routersBeyond(node: number): readonly number[] {
    return memo(this.beyond, node, () =>
      Array.from(this.hops.items.subarray(this.first[node], this.last[node]), (next) =>
        next < 0 ? [] : [this.routerOf[next], ...this.routersBeyond(next)],
      ).reduce((common, routers) => common.filter((router) => routers.includes(router))),
    );
  }

  private mayDeliver(source: number): boolean {
    if (this.paths(source) > 0) return true;
    const { open, undeliverableIn, epoch } = this;
    if (undeliverableIn[source] === epoch) return false;
    open.size = 0;
    open.push(source);
    undeliverableIn[source] = epoch;
    for (let at = 0; at < open.size; at++) {
      const node = open.items[at];
      this.load(node);
      for (let i = this.first[node]; i < this.last[node]; i++) {
        const hop = this.hops.items[i];
        if (hop === DELIVERED) {
          while (open.size > 0) undeliverableIn[open.pop()] = 0;
          return true;
        }
        if (hop < 0 || undeliverableIn[this.headOf[hop]] === epoch) continue;
        undeliverableIn[this.headOf[hop]] = epoch;
        open.push(this.headOf[hop]);
      }
    }
    return false;
  }
}
