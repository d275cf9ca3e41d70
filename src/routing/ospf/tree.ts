/**
 * Every OSPF router's path to one prefix or one boundary router (RFC 2328 §16.1, §16.2), in three stages: inside the
 * target's own areas, across the backbone from their border routers, and from there into the other areas.
 * Virtual links are not modelled.
 */
import { groupBy } from "../../model/collections.ts";
import { BACKBONE } from "../../model/ospf.ts";
import type { OspfGraph, OspfRouter, OspfVertex } from "../../network/ospf-graph.ts";
import type { HopList } from "../hops.ts";
import type { Context } from "../route-source.ts";
import type { Scenario } from "../scenario.ts";
import { Distances, FAR, type Workspace } from "../shortest-paths/distances.ts";
import type { Support } from "../support.ts";
import type { Adjacencies } from "./adjacencies.ts";
import type { Borders } from "./borders.ts";
import { Summaries } from "./summaries.ts";
import { type AreaRange, looksIntoStubs, type Root, type Target } from "./targets.ts";

const INTRA = 0;
const ACROSS = 1;
const INTO = 2;

/** A route is the stage and vertex that it was found at, as `vertex * 4 + stage`. */
const NO_PATH = -1;
const UNKNOWN = -2;
const stageOf = (route: number): number => route & 3;
const vertexOf = (route: number): number => route >> 2;

export class Tree {
  private readonly scenario: Scenario;
  private readonly repairs: boolean;
  private readonly stages: Distances[];
  private readonly rootsAt: ReadonlyMap<number, Root[]>;
  private readonly isPrefix: boolean;
  private readonly rootsInOneArea: boolean;
  /** Whether it is a boundary router that some routers find in a stub area or an NSSA, and the others must not. */
  readonly rootedInStubs: boolean;
  /** Undefined where the target stays in its areas. */
  private readonly summaries: Summaries | undefined;
  /** Whether a failure may make a summary in the backbone appear or get cheaper. */
  private readonly volatile: boolean;
  /** By router, in the current scenario. Kept only where there are summaries. */
  private readonly routes: Int32Array;
  private epoch = 0;
  private fallbacks: OspfRouter[] | undefined = undefined;
  private visited: Int32Array | undefined = undefined;
  private pinned = 0;

  constructor(
    context: Pick<Context, "scenario" | "shortcuts">,
    private readonly graph: OspfGraph,
    workspace: Workspace,
    private readonly adjacencies: Adjacencies,
    private readonly borders: Borders,
    private readonly target: Target,
  ) {
    const { kind, roots, ranges, enclosing, closed, covered, sealed } = target;
    this.scenario = context.scenario;
    this.repairs = context.shortcuts;
    const spreads = this.graph.borders.length > 0 && kind !== "nssa-router";
    this.summaries = spreads ? new Summaries(this.graph, borders, target) : undefined;
    this.stages = Array.from({ length: spreads ? 3 : 1 }, () => new Distances(this.graph, adjacencies, workspace));
    this.routes = new Int32Array(spreads ? this.graph.routers.length : 0);
    this.isPrefix = kind === "prefix";
    this.rootsAt = groupBy(roots, ({ vertex }) => vertex.id);
    this.rootsInOneArea = roots.every(({ vertex }) => vertex.area === roots[0].vertex.area);
    this.rootedInStubs = kind === "router" && roots.some(({ vertex }) => vertex.kind !== "normal");
    const uneven = kind === "router" || closed.length + covered.length + sealed.length > 0;
    this.volatile = spreads && (ranges.length + enclosing.length > 0 || (uneven && !this.rootsInOneArea));
  }

  /** `FAR` where there is no path. */
  cost(router: OspfRouter): number {
    return this.costOf(this.routeOf(router));
  }

  isIntraArea(router: OspfRouter): boolean {
    return stageOf(this.routeOf(router)) === INTRA;
  }

  /** The area that the router's path starts in. It must have one. */
  areaOf(router: OspfRouter): OspfVertex {
    return this.graph.vertices[vertexOf(this.routeOf(router))];
  }

  /** Whether the target attaches to the router. */
  isRoot(router: OspfRouter): boolean {
    if (this.epoch !== this.scenario.epoch) this.catchUp();
    const { seed } = this.stages[INTRA];
    for (let i = 0; i < router.vertices.length; i++) if (seed[router.vertices[i].id] < FAR) return true;
    return false;
  }

  /** The router's active ranges for the target. */
  rangesAt(router: OspfRouter): readonly AreaRange[] {
    if (this.epoch !== this.scenario.epoch) this.catchUp();
    return this.summaries?.rangesAt(router) ?? [];
  }

  forward(router: OspfRouter, hops: HopList): void {
    const route = this.routeOf(router);
    if (route !== NO_PATH) this.stages[stageOf(route)].addTightArcs(vertexOf(route), hops);
  }

  /** Failures only lengthen other paths, so a route rests on its own, but where a border router changes its mind. */
  support(router: OspfRouter, support: Support): void {
    const route = this.routeOf(router);
    if (route !== NO_PATH) this.supportPaths(route, support);
    if (!this.summaries || (stageOf(route) === INTRA && this.isPrefix)) return;
    if (this.volatile) this.supportBackboneSummaries(support);
    if (route !== NO_PATH && stageOf(route) !== INTO) return;
    // A border router that loses its last backbone neighbour starts to use the other areas' summaries.
    if (router.vertices.length > 1) this.borders.supportRole(router, support);
    for (const border of this.fallbacksInto(router)) this.supportPaths(this.routeOf(border), support);
  }

  /** Whether each next hop carries on along the path that the router counts on, and nothing else can shorten it. */
  followsShortestPaths(router: OspfRouter): boolean {
    const route = this.routeOf(router);
    const stage = this.stages[stageOf(route)];
    const vertex = vertexOf(route);
    if (router.vertices.some(({ id }) => id !== vertex && stage.distance[id] < FAR)) return false;
    if (this.summaries && !this.summariesAreShortest(router, route, this.summaries)) return false;
    const { firstEdge, edgeTo, edgeArc, vertices, designated } = this.graph;
    for (let edge = stage.nextTight(vertex, firstEdge[vertex]); edge >= 0; edge = stage.nextTight(vertex, edge + 1)) {
      if (designated.size > 0 && designated.has(edgeArc[edge])) return false;
      const next = edgeTo[edge];
      const neighbor = vertices[next].router;
      const onward = this.routeOf(neighbor);
      if (this.isRoot(neighbor)) {
        if (stage.hasTightEdge(next) || this.stages[INTRA].hasTightEdge(vertexOf(onward))) return false;
      } else if (onward === next * 4 + stageOf(route) ? stage.isSeed(next) : stage.hasTightEdge(next)) return false;
    }
    return true;
  }

  private summariesAreShortest(router: OspfRouter, route: number, summaries: Summaries): boolean {
    const { kind, roots } = this.target;
    // A border router's paths to a boundary router through its own area and through the backbone may tie.
    const competes = kind === "router" && router.vertices.length > 1;
    if (competes && roots.some(({ vertex }) => vertex.area !== BACKBONE)) return false;
    if (stageOf(route) === INTRA) return true;
    if (this.volatile || !summaries.carryPathCosts) return false;
    return stageOf(route) !== INTO || this.fallbacksInto(router).length === 0;
  }

  private costOf(route: number): number {
    return route === NO_PATH ? FAR : this.stages[stageOf(route)].distance[vertexOf(route)];
  }

  private routeOf(router: OspfRouter): number {
    if (this.epoch !== this.scenario.epoch) this.catchUp();
    if (!this.summaries) return this.nearest(router, INTRA);
    const { routes } = this;
    if (routes[router.id] === UNKNOWN) routes[router.id] = this.findRoute(router, this.summaries);
    return routes[router.id];
  }

  private findRoute(router: OspfRouter, summaries: Summaries): number {
    const route = this.advertisedBy(router);
    if (route !== NO_PATH || this.borders.backboneArc(router) >= 0) return route;
    if (router.process.backboneSummariesOnly && this.borders.isBorder(router)) return NO_PATH;
    return summaries.ignoresOthers(router) ? NO_PATH : this.nearest(router, INTO);
  }

  /**
   * The route that a border router summarises: an intra-area one at any cost, else the backbone's. To a boundary
   * router it has one for each area, and takes the cheapest (RFC 2328 §16.4(3)).
   */
  private advertisedBy(router: OspfRouter, intra = this.intraAreaRoute(router)): number {
    if (intra === NO_PATH) return this.volatile && this.summaries?.isShadowed(router) ? NO_PATH : this.across(router);
    const { backbone, process } = router;
    if (this.isPrefix || !backbone || process.prefersNonBackbone) return intra;
    if (this.stages[INTRA].distance[backbone.id] < FAR) return intra;
    const across = this.across(router);
    const isOwn = across !== NO_PATH && !this.stages[ACROSS].hasTightEdge(backbone.id);
    return !isOwn && this.costOf(across) < this.costOf(intra) ? across : intra;
  }

  private across({ backbone }: OspfRouter): number {
    return backbone && this.stages[ACROSS].distance[backbone.id] < FAR ? backbone.id * 4 + ACROSS : NO_PATH;
  }

  private intraAreaRoute(router: OspfRouter): number {
    const skipsBackbone = !this.isPrefix && router.backbone && router.process.prefersNonBackbone;
    const route = skipsBackbone ? this.nearest(router, INTRA, 1) : NO_PATH;
    return route === NO_PATH ? this.nearest(router, INTRA) : route;
  }

  /** RFC 2328 §16.8: equal paths share one area, which toward a router is the highest. The backbone comes first. */
  private nearest(router: OspfRouter, stage: number, first = 0): number {
    const { vertices } = router;
    const skipsStubs = this.rootedInStubs && !looksIntoStubs(router);
    const { distance } = this.stages[stage];
    let route = NO_PATH;
    for (let i = first, end = vertices.length, limit = FAR - 1; i < end; i++) {
      const vertex = vertices[i];
      const cost = distance[vertex.id];
      if (cost > limit || (skipsStubs && vertex.kind !== "normal")) continue;
      limit = this.isPrefix ? cost - 1 : cost;
      route = vertex.id * 4 + stage;
    }
    return route;
  }

  private catchUp(): void {
    this.epoch = this.scenario.epoch;
    this.fallbacks = undefined;
    this.adjacencies.catchUp();
    const intra = this.stages[INTRA];
    intra.restart();
    for (const [vertex, roots] of this.rootsAt) {
      let cost = FAR;
      for (const root of roots)
        if (!root.port || !this.scenario.portDown[root.port.id]) cost = Math.min(cost, root.cost);
      intra.setSeed(vertex, cost);
    }
    intra.solve(this.repairs);
    if (this.summaries) this.summarise(this.summaries, this.stages[ACROSS], this.stages[INTO]);
  }

  /** RFC 2328 §12.4.3: a border router tells each of its areas of the routes that it has from the others. */
  private summarise(summaries: Summaries, across: Distances, into: Distances): void {
    const { graph, routes } = this;
    routes.fill(UNKNOWN);
    summaries.catchUp();
    across.restart();
    for (let i = 0; i < graph.borders.length; i++) {
      const { id, backbone } = graph.borders[i];
      routes[id] = this.intraAreaRoute(graph.borders[i]);
      if (backbone) across.setSeed(backbone.id, this.summaryCost(summaries, backbone, routes[id]));
    }
    across.solve(this.repairs);
    into.restart();
    for (let i = 0; i < graph.borders.length; i++) {
      const border = graph.borders[i];
      const { id, vertices, backbone } = border;
      const route = this.advertisedBy(border, routes[id]);
      routes[id] = route === NO_PATH ? UNKNOWN : route;
      const sent = this.borders.isBorder(border) ? route : NO_PATH;
      for (let j = backbone ? 1 : 0; j < vertices.length; j++)
        into.setSeed(vertices[j].id, this.summaryCost(summaries, vertices[j], sent));
    }
    into.solve(this.repairs);
  }

  private summaryCost(summaries: Summaries, into: OspfVertex, route: number): number {
    if (summaries.passAll) return vertexOf(route) === into.id ? FAR : this.costOf(route);
    return summaries.costInto(into, vertexOf(route), stageOf(route) === INTRA, this.costOf(route));
  }

  /**
   * Border routers with an intra-area route that are in one of the router's areas. If that route fails they fall
   * back on the backbone's, which may be cheaper, and so draw traffic that never crossed the failed link.
   */
  private fallbacksInto({ vertices }: OspfRouter): OspfRouter[] {
    this.fallbacks ??= this.graph.borders.filter((border) => {
      const route = this.nearest(border, INTRA);
      if (route === NO_PATH) return false;
      if (!this.rootsInOneArea || this.volatile) return true;
      return vertexOf(route) !== border.backbone?.id && border.vertices.length > 2;
    });
    if (this.fallbacks.length === 0) return this.fallbacks;
    const shares = ({ area }: OspfVertex) => area !== BACKBONE && vertices.some((own) => own.area === area);
    return this.fallbacks.filter((border) => border.vertices.some(shares));
  }

  private supportBackboneSummaries(support: Support): void {
    if (this.pinned === support.token) return;
    this.pinned = support.token;
    const { distance } = this.stages[INTRA];
    for (const { vertices } of this.graph.borders)
      for (const { id } of vertices) if (distance[id] < FAR) this.supportPaths(id * 4 + INTRA, support);
    for (const range of [...this.target.ranges, ...this.target.enclosing]) this.borders.supportRange(range, support);
  }

  private supportPaths(route: number, support: Support): void {
    this.visited ??= new Int32Array(this.graph.vertices.length * 4);
    if (this.visited[route] === support.token) return;
    this.visited[route] = support.token;
    const stage = this.stages[stageOf(route)];
    const vertex = vertexOf(route);
    const { firstEdge, edgeTo, edgeArc, vertices } = this.graph;
    for (let edge = firstEdge[vertex]; edge < firstEdge[vertex + 1]; edge++) {
      if (!stage.isTight(vertex, edge)) continue;
      this.adjacencies.support(edgeArc[edge], support);
      this.supportPaths(edgeTo[edge] * 4 + stageOf(route), support);
    }
    if (stageOf(route) === INTRA) {
      if (stage.seed[vertex] === FAR) return;
      for (const { port } of this.rootsAt.get(vertex) ?? []) if (port) support.addPort(port.id);
    } else if (stage.isSeed(vertex)) this.supportSummary(vertices[vertex].router, stageOf(route), support);
  }

  private supportSummary(border: OspfRouter, stage: number, support: Support): void {
    const route = stage === ACROSS ? this.intraAreaRoute(border) : this.advertisedBy(border);
    if (route !== NO_PATH) this.supportPaths(route, support);
    if (this.target.defaults.length > 0) this.borders.supportRole(border, support);
    else if (stage === INTO && vertexOf(route) !== border.backbone?.id) this.borders.supportBorder(border, support);
  }
}
