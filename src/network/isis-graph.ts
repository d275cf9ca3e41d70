/** Which IS-IS routers are neighbours, in which level and at what metric. */

import { compareText, groupBy, memo } from "../model/collections.ts";
import { type IsisLevel, type IsisProcess, isisOn, type Level } from "../model/isis.ts";
import { addressFromBits, compareAddresses, type Family } from "../packets/address.ts";
import { type Prefix, prefixOf } from "../packets/prefix.ts";
import type { CostGraph } from "./cost-graph.ts";
import { areAdjacent, carriesPaths, circuitOf, endAt, type IsisEnd } from "./isis-adjacency.ts";
import type { Arc, Node, Port, Topology } from "./topology.ts";

/** One process on one node. */
export interface IsisRouter {
  readonly id: number;
  readonly node: Node;
  readonly process: IsisProcess;
  /** Paths cross it, but it has no routes of the family in this topology. It is not in `routersAt`. */
  readonly silent: boolean;
  readonly levels: Readonly<Record<Level, IsisLevel | undefined>>;
}

/** One level's adjacencies. Its vertices are all routers, whether they run the level or not. */
export interface LevelGraph extends CostGraph {
  /** Whether some arc is an edge in two topologies, so that `vertexOfArc` names only one of its routers. */
  readonly sharesArcs: boolean;
  /** By router, all that it is joined to with no failure, itself included. They share the array. */
  readonly domainOf: readonly (readonly IsisRouter[])[];
}

/** As one family sees it. */
export interface IsisGraph {
  readonly family: Family;
  /** The arcs that shortest paths take, but that cannot carry the family. */
  readonly lacking: ReadonlySet<number>;
  readonly routers: readonly IsisRouter[];
  readonly routersAt: readonly (readonly IsisRouter[])[];
  readonly levels: Readonly<Record<Level, LevelGraph>>;
  routerOf(port: Port): IsisRouter | undefined;
}

/** The prefixes that the protocol makes up at the node: summaries and the default route. */
export const isisPrefixes = ({ vrf }: Node): Prefix[] =>
  vrf.isis.flatMap(({ family = 4, levels }) => [
    ...levels.flatMap(({ summaries }) => summaries.map(({ prefix }) => prefix)),
    ...(levels.length > 1 || levels.some(({ defaultRoute }) => defaultRoute)
      ? [prefixOf(addressFromBits(family, 0n), 0)]
      : []),
  ]);

/** What is left of the other family's process in this family: its links and its bits. */
const withoutRoutes = (process: IsisProcess, family: Family): IsisProcess => ({
  ...process,
  family,
  levels: process.levels.map(({ level, metricStyle, readsOnly, distance, authentication }) => ({
    ...{ level, metricStyle, readsOnly, distance, authentication },
    redistributions: [],
    summaries: [],
  })),
});

export function buildIsisGraph({ nodes, arcs }: Topology, family: Family): IsisGraph {
  const routers: IsisRouter[] = [];
  const byProcess = new Map<IsisProcess, IsisRouter>();
  function add(node: Node, process: IsisProcess, silent: boolean): IsisRouter {
    const settings = (wanted: Level) => process.levels.find(({ level }) => level === wanted);
    const router = { id: routers.length, node, process, silent, levels: { 1: settings(1), 2: settings(2) } };
    routers.push(router);
    return router;
  }
  const isOwn = (process: IsisProcess) => (process.family ?? 4) === family;
  const routersAt = nodes.map((node) => node.vrf.isis.filter(isOwn).map((process) => add(node, process, false)));
  for (const router of routers) byProcess.set(router.process, router);
  // The other family's links count in the topology that both share, if anybody routes this family over it.
  const sharing = routers.some(({ process }) => !process.multiTopology) ? nodes : [];
  for (const node of sharing) {
    for (const other of node.vrf.isis.filter((process) => !isOwn(process) && !process.multiTopology)) {
      const twin = routersAt[node.id].find(({ process }) => process.id === other.id && !process.multiTopology);
      byProcess.set(other, twin ?? add(node, withoutRoutes(other, family), true));
    }
  }
  const placed = (end: IsisEnd | undefined): End | undefined => {
    const router = end && byProcess.get(end.process);
    return router && { router, ...end };
  };
  /** In IPv6's own topology, and in the shared one. */
  const known = new Map<Port, (End | undefined)[]>();
  const endsAt = (port: Port) =>
    memo(known, port, () => {
      const own = placed(endAt(port, family));
      const other = () => placed(endAt(port, family === 4 ? 6 : 4));
      return own?.process.multiTopology ? [own, other()] : [undefined, own ?? other()];
    });

  const lacking = new Set<number>();
  function buildLevel(level: Level): LevelGraph {
    const adjacencies: Adjacency[][] = routers.map(() => []);
    for (const arc of arcs) {
      for (const topology of [0, 1]) {
        const from = endsAt(arc.from)[topology];
        const to = from && endsAt(arc.to)[topology];
        if (!to || !carriesPaths(from, level) || !carriesPaths(to, level) || !areAdjacent(from, to, level)) continue;
        const [cost, costBack] = [from, to].map(({ settings }) =>
          Math.max(circuitOf(settings, level)?.metric as number, 1),
        );
        adjacencies[from.router.id].push({ arc, from: from.router, to: to.router, cost, costBack });
        if (!isisOn(arc.from.config, family) || !isisOn(arc.to.config, family)) lacking.add(arc.id);
      }
    }
    return levelGraph(routers, withoutDuplicateIds(routers, adjacencies), arcs.length);
  }
  const routerOf = ({ node, config }: Port) =>
    routersAt[node.id].find(({ process }) => process.id === isisOn(config, family)?.process);
  return { family, routers, routersAt, routerOf, lacking, levels: { 1: buildLevel(1), 2: buildLevel(2) } };
}

interface End extends IsisEnd {
  readonly router: IsisRouter;
}

interface Adjacency {
  readonly arc: Arc;
  readonly from: IsisRouter;
  readonly to: IsisRouter;
  readonly cost: number;
  readonly costBack: number;
}

function domainsOf(routers: readonly IsisRouter[], adjacencies: readonly Adjacency[][]): IsisRouter[][] {
  const domainOf: IsisRouter[][] = [];
  for (const first of routers) {
    if (domainOf[first.id]) continue;
    const domain = [first];
    domainOf[first.id] = domain;
    for (const router of domain) {
      for (const { to } of adjacencies[router.id]) {
        if (!domainOf[to.id]) domain.push(to);
        domainOf[to.id] = domain;
      }
    }
  }
  return domainOf;
}

/** ISO 10589 §7.3.16.1: routers with one system ID overwrite each other's advertisements, so neither is relied on. */
function withoutDuplicateIds(routers: readonly IsisRouter[], adjacencies: Adjacency[][]): Adjacency[][] {
  const domainOf = domainsOf(routers, adjacencies);
  const groups = groupBy(routers, ({ id, process }) => `${domainOf[id][0].id} ${process.systemId}`);
  const clashing = new Set([...groups.values()].filter(({ length }) => length > 1).flat());
  return adjacencies.map((own) => own.filter(({ from, to }) => !clashing.has(from) && !clashing.has(to)));
}

function levelGraph(routers: IsisRouter[], adjacencies: Adjacency[][], arcCount: number): LevelGraph {
  const firstEdge = new Int32Array(routers.length + 1);
  const vertexOfArc = new Int32Array(arcCount).fill(-1);
  for (const { id } of routers) {
    // ISO 10589 §7.2.7: of too many equal paths, those to the lowest system ID stay.
    adjacencies[id].sort(
      (a, b) =>
        compareText(a.to.process.systemId, b.to.process.systemId) ||
        compareAddresses(a.arc.to.address, b.arc.to.address),
    );
    for (const { arc } of adjacencies[id]) vertexOfArc[arc.id] = id;
    firstEdge[id + 1] = firstEdge[id] + adjacencies[id].length;
  }
  const edges = adjacencies.flat();
  return {
    firstEdge,
    edgeTo: new Int32Array(edges.map(({ to }) => to.id)),
    edgeArc: new Int32Array(edges.map(({ arc }) => arc.id)),
    edgeCost: new Int32Array(edges.map(({ cost }) => cost)),
    edgeCostBack: new Int32Array(edges.map(({ costBack }) => costBack)),
    vertexOfArc,
    sharesArcs: edges.some(({ arc, from }) => vertexOfArc[arc.id] !== from.id),
    domainOf: domainsOf(routers, adjacencies),
  };
}
