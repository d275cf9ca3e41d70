/** Settles policies without simulating a failure: cuts bound tolerance from above, certificates from below. */
import { UNREACHED } from "../network/digraph.ts";
import type { FailureModel } from "../network/failure-model.ts";
import type { LinkGraph } from "../network/link-graph.ts";
import type { ForwardingGraph } from "../policies/forwarding-graph.ts";
import { ISOLATION, REACHABILITY } from "../policies/policy.ts";
import type { Certificate } from "../routing/flood.ts";
import type { Forwarding } from "../routing/forwarding.ts";
import { DELIVERED } from "../routing/hops.ts";
import { type Ranking, UNREACHABLE } from "../routing/route-source.ts";
import type { Scope } from "./hot-links.ts";
import type { Ledger } from "./ledger.ts";
import { grade } from "./result.ts";
import { Detours, Fallbacks } from "./tie-breaks.ts";
import type { Ways } from "./ways.ts";

export interface Bounds extends Scope {
  /** Waypoints that no path can avoid, each followed by the reachability policy whose grade it shares. */
  readonly followers: number[];
}

/** The nodes where the packets may be delivered. */
export function targetsOf({ trafficClass, network }: Forwarding): number[] {
  return [...new Set([...trafficClass.receivers, ...trafficClass.exits].map((port) => network.ports[port].node.id))];
}

/** The targets that deliver in every scenario. The graph must be in the scenario of no failure. */
export function finalNodes(graph: ForwardingGraph, targets: readonly number[], k: number): Set<number> {
  const { forwarding } = graph;
  const support = forwarding.simulator.newSupport(k);
  const isFinal = (node: number) => {
    graph.load(node);
    forwarding.support(node, support.clear());
    const hops = graph.hops.items.subarray(graph.first[node], graph.last[node]);
    return support.wires.size === 0 && hops.every((hop) => hop === DELIVERED);
  };
  return new Set(targets.filter(isFinal));
}

/** By node, whether it may ever deliver the packets or have a route for them. */
function routingNodes({ lookup, network }: Forwarding, targets: readonly number[]): Uint8Array {
  const routing = new Uint8Array(network.nodes.length);
  for (const { floor } of lookup.tables.flatMap(({ sources }) => sources)) {
    for (let node = 0; node < floor.length; node++) if (floor[node] < UNREACHABLE) routing[node] = 1;
  }
  for (const node of targets) routing[node] = 1;
  return routing;
}

/**
 * The dominators of every path that the packets might take in any scenario: over any arc that no filter blocks, out
 * of any node that might have a route and does not always deliver. What holds of all of these needs no search.
 */
function possiblePaths(
  { blocked }: Forwarding,
  ways: Ways,
  routing: Uint8Array,
  targets: readonly number[],
  final: ReadonlySet<number>,
): Int32Array {
  const { digraph, leaking } = ways;
  if (targets.length === 0) return new Int32Array(digraph.size).fill(UNREACHED);
  const forwards = routing.slice();
  for (const node of final) forwards[node] = 0;
  for (const node of leaking) forwards[node] = 1;
  const open = new Uint8Array(digraph.heads.length).fill(1);
  for (let arc = 0; arc < blocked.length; arc++) open[arc] = blocked[arc] ? 0 : forwards[digraph.heads[arc]];
  return digraph.dominators(targets, open);
}

/**
 * By router, whether just two of its links lead anywhere but into a dead end. A path that crosses it needs both, so
 * as a waypoint it tolerates no failure. `cuts` counts each vertex's disjoint paths to the targets.
 */
function chainRouters({ edgesAt, edgeTo }: LinkGraph, ways: Ways, cuts: Uint8Array, routerOf: Int32Array): Uint8Array {
  const chained = new Uint8Array(routerOf.length);
  if (ways.smallestStep > 1) return chained;
  for (let node = 0; node < routerOf.length; node++) {
    const edges = edgesAt[node];
    let count = 0;
    for (let i = 0; i < edges.length; i++) if (cuts[edgeTo[edges[i]]] > 1) count += ways.oneWay[edges[i]] ? 1 : 3;
    // A router with a VRF may be crossed in either.
    chained[routerOf[node]] = Number(count <= 2 && routerOf[node] === node);
  }
  return chained;
}

/** By node, how many failures it takes at least to keep it from delivering, counting no further than `cap`. */
function provenBy({ graph, origins, gateways }: Certificate, model: FailureModel, cap: number): Uint8Array {
  if (origins.length > 0) return graph.sturdy.disjointPaths(origins, cap);
  // Fewer failures leave some gateway up, and the node joined to all of them.
  const proven = new Uint8Array(graph.sturdy.size).fill(Math.min(cap, model.leastToLose(gateways)));
  for (const { node } of gateways) {
    const paths = graph.sturdy.disjointPaths([node.id], cap);
    for (let vertex = 0; vertex < proven.length; vertex++) proven[vertex] = Math.min(proven[vertex], paths[vertex]);
  }
  return proven;
}

const isIsolated = (ledger: Ledger, source: number): boolean => ledger.claims[ledger.first[source]] === ISOLATION;

/** No delivery survives a cut between the source and all of the targets, nor `enough` failures. */
function limitsOf(ledger: Ledger, cuts: Uint8Array, enough: number, k: number): Uint8Array {
  const limits = new Uint8Array(ledger.openCount.length);
  for (let source = 0; source < limits.length; source++) {
    if (ledger.openCount[source] === 0) continue;
    limits[source] = isIsolated(ledger, source) ? k : Math.min(cuts[source], enough) - 1;
    if (limits[source] === 0) ledger.close(source, grade(0, "bounds"));
  }
  return limits;
}

/** Grades the reachability that is proven up to its limit. Returns, by source, whether it is. */
function settleProven(ledger: Ledger, open: readonly number[], limits: Uint8Array, proven: Uint8Array): Uint8Array {
  const reached = new Uint8Array(limits.length);
  for (let i = 0; i < open.length; i++) {
    const source = open[i];
    if (proven[source] <= limits[source] || isIsolated(ledger, source)) continue;
    reached[source] = 1;
    ledger.grades[ledger.withdraw(source, REACHABILITY)] = grade(limits[source], "bounds");
  }
  return reached;
}

/** A source with no possible path stays isolated, and a router on all of them is a follower. */
function settleDominated(ledger: Ledger, source: number, dominator: Int32Array, routerOf: Int32Array, bounds: Bounds) {
  if (isIsolated(ledger, source)) {
    if (dominator[source] === UNREACHED) ledger.close(source, grade(bounds.limits[source], "bounds"));
    return;
  }
  for (let node = dominator[source]; node !== routerOf.length; node = dominator[node]) {
    const waypoint = ledger.withdraw(source, routerOf[node]);
    if (waypoint >= 0) bounds.followers.push(waypoint, ledger.first[source]);
  }
}

/** `sources` have a certified path. */
function settleTieBreaks(graph: ForwardingGraph, ledger: Ledger, ranking: Ranking, sources: number[], bounds: Bounds) {
  const { ways, limits, followers } = bounds;
  const detours = new Detours(graph, ranking, ways);
  const byLimit: Fallbacks[] = [];
  for (let at = 0; at < sources.length; at++) {
    const source = sources[at];
    const limit = limits[source];
    const start = ledger.first[source];
    for (let i = start + ledger.openCount[source] - 1; i >= start; i--) {
      const router = ledger.claims[ledger.open[i]];
      if (router < 0) continue;
      if (detours.bypass(source, router)) {
        ledger.grades[ledger.withdraw(source, router)] = grade(Math.min(ways.smallestStep - 1, limit), "bounds");
      } else if (limit > ways.smallestStep) {
        byLimit[limit] ??= new Fallbacks(graph, ranking, ways, limit);
        if (!byLimit[limit].mayAvoid(source, router)) followers.push(ledger.withdraw(source, router), start);
      }
    }
  }
}

export function applyBounds(graph: ForwardingGraph, ledger: Ledger, k: number, ways: Ways): Bounds {
  const { forwarding } = graph;
  const { floods, routerOf, scenario, network } = forwarding.simulator;
  const { model } = scenario;
  const { receivers, exits, blockedArcs } = forwarding.trafficClass;
  const targets = targetsOf(forwarding);
  const final = finalNodes(graph, targets, k);
  const cuts = floods.physical().disjointPaths(targets, k + 1);
  const lastPort = model.enoughToLose([...receivers, ...exits].map((port) => network.ports[port]));
  const limits = limitsOf(ledger, cuts, Math.min(lastPort, k + 1), k);
  for (const node of final) ledger.close(node, grade(limits[node], "bounds"));
  const bounds: Bounds = { ways, limits, followers: [], onePath: undefined, series: undefined };
  const open = ledger.openSources();
  if (open.length === 0) return bounds;

  const routing = routingNodes(forwarding, targets);
  const dominator = possiblePaths(forwarding, ways, routing, targets, final);
  const certificate = floods.certify(forwarding.lookup, final, blockedArcs, exits);
  const proven = certificate ? provenBy(certificate, model, k + 1) : new Uint8Array(limits.length);
  const reached = settleProven(ledger, open, limits, proven);
  const chained = chainRouters(floods.physical(), ways, cuts, routerOf);
  for (const target of targets) chained[routerOf[target]] = 0;
  open.forEach((source) => {
    // A path through a tunnel may cross a link twice. One that is certified takes no tunnel.
    if (!ways.hasTunnels || reached[source]) ledger.dismiss(source, chained, grade(0, "bounds"));
    if (!routing[source]) ledger.close(source, grade(k, "bounds"));
    else settleDominated(ledger, source, dominator, routerOf, bounds);
  });
  const protocol =
    !ways.hasTunnels && certificate?.origins.length === targets.length ? certificate.protocol : undefined;
  const left = ways.isDense ? open.filter((source) => reached[source] && ledger.openCount[source] > 0) : [];
  const ranking = left.length > 0 ? protocol?.ranking?.() : undefined;
  if (ranking) settleTieBreaks(graph, ledger, ranking, left, bounds);
  const onePath = protocol?.keepsOnePath?.() ? reached : undefined;
  // Links in series are not alike where a risk or a gateway rests on just one of them.
  const inSeries = model.risks.length === 0 && certificate?.gateways.length === 0;
  return { ...bounds, onePath, series: inSeries ? { joints: chained, sources: reached } : undefined };
}
