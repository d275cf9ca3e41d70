import type { ForwardingGraph } from "../policies/forwarding-graph.ts";
import { type Claim, ISOLATION, LOAD_BALANCING, REACHABILITY } from "../policies/policy.ts";
import type { Grade } from "./result.ts";

/** The policies of one class, and which of them are still open. */
export class Ledger {
  readonly grades: Uint8Array;
  /** By source. Its open policies are `open[first[source]]` and the next `openCount[source] - 1`. */
  readonly openCount: Int32Array;
  readonly open: Int32Array;

  constructor(
    readonly first: Int32Array,
    readonly claims: Int32Array,
  ) {
    const count = claims.length;
    const sources = first.length - 1;
    const open = new Int32Array(count);
    const openCount = new Int32Array(sources);
    for (let i = 0; i < count; i++) open[i] = i;
    for (let source = 0; source < sources; source++) openCount[source] = first[source + 1] - first[source];
    this.grades = new Uint8Array(count);
    this.open = open;
    this.openCount = openCount;
  }

  /** All that holds in every stable state of the graph's scenario. `candidates` says, by router, which may be waypoints. */
  static of(graph: ForwardingGraph, candidates: Uint8Array | undefined): Ledger {
    const { trafficClass } = graph.forwarding;
    const { routerOf, sources: count } = graph;
    const first = new Int32Array(count + 1);
    const claims: Claim[] = [];
    /** By router, the last source that it cannot be a waypoint for, or `count` if for none. */
    const barredFor = new Int32Array(count).fill(-1);
    for (let router = 0; candidates && router < count; router++) if (!candidates[router]) barredFor[router] = count;
    for (const node of trafficClass.attached) barredFor[routerOf[node]] = count;
    for (let source = 0; source < count; source++) {
      const paths = graph.paths(source);
      if (paths > 0) claims.push(REACHABILITY);
      else if (graph.holds(source, ISOLATION)) claims.push(ISOLATION);
      if (paths > 0 && !trafficClass.attached.includes(source)) {
        if (paths > 1) claims.push(LOAD_BALANCING);
        if (barredFor[routerOf[source]] < source) barredFor[routerOf[source]] = source;
        graph.addWaypoints(source, barredFor, claims);
      }
      first[source + 1] = claims.length;
    }
    let ledger = new Ledger(first, new Int32Array(claims));
    while (graph.forwarding.scenario.nextState()) ledger = ledger.keeping(graph);
    return ledger;
  }

  /** A ledger of the policies that also hold in the graph's current state. */
  private keeping(graph: ForwardingGraph): Ledger {
    const first = new Int32Array(this.first.length);
    const claims = new Int32Array(this.claims.length);
    let count = 0;
    for (let source = 0; source < this.openCount.length; source++) {
      for (let i = this.first[source]; i < this.first[source + 1]; i++)
        if (graph.holds(source, this.claims[i])) claims[count++] = this.claims[i];
      first[source + 1] = count;
    }
    return new Ledger(first, claims.slice(0, count));
  }

  static ofOne(sources: number, source: number, claim: Claim): Ledger {
    return new Ledger(new Int32Array(sources + 1).fill(1, source + 1), Int32Array.of(claim));
  }

  /** Grades the source's open policies that do not hold in the graph's scenario. Tells whether there were any. */
  refute(graph: ForwardingGraph, source: number, value: Grade): boolean {
    const { open, claims } = this;
    const start = this.first[source];
    let end = start + this.openCount[source];
    for (let i = end - 1; i >= start; i--) {
      if (graph.holds(source, claims[open[i]])) continue;
      this.grades[open[i]] = value;
      open[i] = open[--end];
    }
    const refuted = end - start < this.openCount[source];
    this.openCount[source] = end - start;
    return refuted;
  }

  /** Grades the source's open waypoints through the routers that are marked. */
  dismiss(source: number, routers: Uint8Array, value: Grade): void {
    const { open, claims } = this;
    const start = this.first[source];
    let end = start + this.openCount[source];
    for (let i = end - 1; i >= start; i--) {
      if (claims[open[i]] < 0 || !routers[claims[open[i]]]) continue;
      this.grades[open[i]] = value;
      open[i] = open[--end];
    }
    this.openCount[source] = end - start;
  }

  /** Takes policies in pairs, and gives the first the grade of the second. */
  copyGrades(pairs: readonly number[]): void {
    for (let i = 0; i < pairs.length; i += 2) this.grades[pairs[i]] = this.grades[pairs[i + 1]];
  }

  openSources(): number[] {
    const sources = [];
    for (let source = 0; source < this.openCount.length; source++) if (this.openCount[source] > 0) sources.push(source);
    return sources;
  }

  /** Takes a policy off the source's open list. Returns its index, or -1 if it was not there. */
  withdraw(source: number, claim: Claim): number {
    const start = this.first[source];
    for (let i = start; i < start + this.openCount[source]; i++) {
      const policy = this.open[i];
      if (this.claims[policy] !== claim) continue;
      this.open[i] = this.open[start + --this.openCount[source]];
      return policy;
    }
    return -1;
  }

  /** Grades all that is left open for the source. */
  close(source: number, value: Grade): void {
    const start = this.first[source];
    for (let i = start + this.openCount[source] - 1; i >= start; i--) this.grades[this.open[i]] = value;
    this.openCount[source] = 0;
  }
}
