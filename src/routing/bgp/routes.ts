/** BGP's routes for one prefix, and the links that they rest on. */
import { settingsFor } from "../../model/bgp.ts";
import { type BgpGraph, evpnSpeakerOf, type Speaker } from "../../network/bgp-graph.ts";
import type { Node } from "../../network/topology.ts";
import type { Address } from "../../packets/address.ts";
import { firstAs, formatPath } from "../as-path.ts";
import { type Label, NEXT_HOPS, type RouteFacts } from "../attributes.ts";
import { DISCARDED, HopList, intoTable } from "../hops.ts";
import {
  type Context,
  type Flooding,
  type Originations,
  type Protocol,
  type Ranking,
  UNREACHABLE,
} from "../route-source.ts";
import type { Support } from "../support.ts";
import { type Stretch, sendThrough, type Tunnel } from "../tunnelling.ts";
import { Exchange } from "./exchange.ts";
import { LoopFreedom } from "./loop-free.ts";
import { Originator } from "./originator.ts";
import type { BgpPlan } from "./plan.ts";
import { arcLengths, tieOrder } from "./ranking.ts";
import { type BgpRoute, distanceOf, lengthOf, routeKey } from "./route.ts";
import { Dispute } from "./states/dispute.ts";
import { supportSession, Upstream } from "./upstream.ts";

export class BgpRoutes implements Protocol {
  readonly floor: Uint8Array;
  private readonly graph: BgpGraph;
  private readonly exchange: Exchange;
  private readonly originators: ReadonlyMap<Speaker, Originator>;
  private readonly visited: Int32Array;
  private readonly upstream: Upstream;
  /** Whether the same routes are originated in every scenario. */
  private readonly steady: boolean;
  /** By node, where all sessions are transparent: it installs its best learnt route, and no other. */
  private readonly takesOneArc: Uint8Array | undefined;
  private loopFree: Uint8Array | undefined = undefined;
  private examined: Dispute | undefined = undefined;

  /** `contested`: what a speaker originates may depend on this prefix's own dynamic routes. */
  constructor(
    private readonly context: Context,
    private readonly plan: BgpPlan,
    originations: Originations,
    private readonly contested: boolean,
  ) {
    this.floor = plan.floor;
    this.graph = context.network.bgp;
    this.originators = new Map(
      plan.origins.map((origin) => [origin.speaker, new Originator(context, origin, originations)]),
    );
    this.steady = [...this.originators.values()].every(({ isSteady }) => isSteady);
    // A repair follows another schedule than a run from nothing, and does not revisit routes that lost.
    const isSimple = plan.yielding.length === 0 && !plan.sendsBackups;
    const settlesAlike = plan.oneStableState && !plan.usesUnderlay && !plan.medsDiffer && isSimple;
    const repairable = context.shortcuts && !contested && this.steady && settlesAlike;
    // Conditions read the routes of other prefixes, which may read this one's.
    const standsAlone = plan.conditions.length === 0 && plan.yielding.length === 0;
    const follows = context.shortcuts && !contested && plan.oneStableState && standsAlone;
    const pace = repairable ? "repairs" : follows ? "on-demand" : "whole";
    this.exchange = new Exchange(context, plan, [...this.originators.values()], originations, pace);
    this.takesOneArc = context.shortcuts && plan.shape !== "policy" ? this.singlePaths() : undefined;
    this.visited = new Int32Array(this.graph.speakers.length);
    this.upstream = new Upstream(context, plan, this.exchange, this.originators, originations);
  }

  restart(): void {
    this.loopFree = undefined;
    this.exchange.restart();
  }

  round(): boolean {
    return this.exchange.round();
  }

  state(): string {
    return this.graph.speakers.map((speaker) => this.exchange.offersOf(speaker).map(routeKey)).join(";");
  }

  /** For a disputed prefix. */
  get dispute(): Dispute {
    this.examined ??= new Dispute(this.context, this.plan, this.exchange);
    return this.examined;
  }

  /** Whether a disputed prefix has one stable state after all, in every scenario. It must have run. */
  alwaysHasOneState(): boolean {
    return this.steady && this.plan.generators.length === 0 && this.dispute.isHarmless;
  }

  /** The links that the number of stable states rests on. They must have been examined. */
  supportStates(support: Support): void {
    for (const originator of this.originators.values()) originator.support(support);
    for (const { to } of this.plan.generators) this.upstream.support(to, support);
    for (const suspect of this.dispute.suspects) this.upstream.support(suspect, support);
  }

  /** The best route of the node's BGP table, installed or not. */
  routeAt(node: number): BgpRoute | undefined {
    const speaker = this.graph.speakerAt[node];
    return speaker && this.exchange.bestOf(speaker);
  }

  distance(node: number): number {
    const route = this.routeAt(node);
    return route ? distanceOf(this.speaker(node), route) : UNREACHABLE;
  }

  metric(node: number): number {
    return (this.routeAt(node) as BgpRoute).metric;
  }

  facts(node: number): RouteFacts {
    const route = this.routeAt(node) as BgpRoute;
    return {
      ...route,
      line: route.session ? undefined : this.originators.get(this.speaker(node))?.origin.aggregate?.line,
    };
  }

  forward(node: number, hops: HopList, ties: boolean): void {
    const speaker = this.speaker(node);
    const best = this.exchange.bestOf(speaker);
    if (!best) return;
    if (best.arc >= 0 && this.takesOneArc?.[node] && !ties && !hops.addresses) hops.push(best.arc);
    else if (distanceOf(speaker, best) >= UNREACHABLE) return;
    else if (!best.session) hops.push(DISCARDED);
    else if (!ties && !isMultipath(speaker, best)) this.forwardRoute(node, best, hops);
    else for (const route of this.installed(speaker, best, ties)) this.forwardRoute(node, route, hops);
  }

  support(node: number, support: Support): void {
    const speaker = this.speaker(node);
    const best = this.exchange.bestOf(speaker);
    if (best?.session && !isMultipath(speaker, best) && this.isShortest(speaker)) {
      this.supportPath(speaker, support);
      return;
    }
    const routes = !best?.session ? [] : isMultipath(speaker, best) ? this.exchange.ties(speaker) : [best];
    for (const route of routes) {
      supportSession(this.context, route.session, support);
      const home = route.session?.kind === "leak" ? route.session.from.node.id : node;
      const remote = route.session?.from.plane ? tunnelOf(route) : undefined;
      if (remote) sendThrough(this.context, speaker.node, remote, new HopList(), support);
      else if (route.arc < 0) this.exchange.nextHopOf(route)?.support(home, support);
      if (route.session && this.isShortest(speaker)) this.supportPath(route.session.from, support);
    }
    this.supportRoute(node, support);
  }

  /** The links that `routeAt` rests on. */
  supportRoute(node: number, support: Support): void {
    const speaker = this.graph.speakerAt[node];
    if (!speaker) return;
    if (this.isShortest(speaker)) this.supportPath(speaker, support);
    else this.upstream.support(speaker, support);
    // A state upstream exists only if the rest of the network has one to go with it.
    if (this.examined?.isNewTo(support)) this.supportStates(support);
  }

  /** All that the speaker may send, best first. */
  offersOf(speaker: Speaker): BgpRoute[] {
    return this.exchange.offersOf(speaker).filter((route) => route !== undefined);
  }

  /** The routes that the node's router has in EVPN, and the links that they rest on. */
  routesInPlane(node: Node): BgpRoute[] {
    const hub = evpnSpeakerOf(this.graph, node);
    return hub ? this.offersOf(hub) : [];
  }

  supportPlane(node: Node, support: Support): void {
    const hub = evpnSpeakerOf(this.graph, node);
    if (hub) this.upstream.support(hub, support);
  }

  followsShortestPaths(node: number): boolean {
    return this.steady && this.isShortest(this.speaker(node));
  }

  installs(node: number): "all" | "first" | "some" {
    const { process } = this.speaker(node);
    const { multipath } = settingsFor(process, this.plan.family);
    return !multipath.external && !multipath.mixed ? "first" : process.multipathRelax ? "all" : "some";
  }

  alwaysOriginates(node: number): boolean {
    const speaker = this.graph.speakerAt[node];
    return Boolean(speaker && this.originators.get(speaker)?.isSteady) && isFromTable(this.routeAt(node));
  }

  flooding(): Flooding | undefined {
    if (this.plan.shape !== "shortest") return undefined;
    const arcs = new Uint8Array(this.context.network.arcs.length);
    const arcOf = this.sessionArcs();
    const { carries, returns, origins } = this.plan;
    // No path from an origin needs a session that only returns routes, whatever its policy.
    for (let id = 0; id < arcOf.length; id++) if ((carries[id] || returns[id]) && arcOf[id] >= 0) arcs[arcOf[id]] = 1;
    const ceiling = (node: number) => {
      const process = this.graph.speakerAt[node]?.process;
      return process ? settingsFor(process, this.plan.family).distance.external : 0;
    };
    return { origins: origins.map(({ speaker }) => speaker.node.id), arcs, ceiling };
  }

  ranking(): Ranking | undefined {
    const { context, graph, plan, exchange } = this;
    const { nodes, arcs } = context.network;
    const origins = plan.origins.map(({ speaker }) => speaker.node.id);
    // Origin codes would decide before the tie-breaks.
    const codes = new Set(plan.origins.map(({ speaker }) => exchange.bestOf(speaker)?.origin));
    const takesFirst = this.singlePaths().slice();
    for (const node of origins) takesFirst[node] = 0;
    if (!this.steady || codes.size > 1 || !takesFirst.includes(1)) return undefined;
    const order = context.shared(`BGP tie order ${plan.family}`, () => tieOrder(graph, plan.family));
    const length = new Int32Array(nodes.length);
    for (let node = 0; node < length.length; node++) length[node] = lengthOf(this.routeAt(node));
    return (
      order && { origins, order, takesFirst, arcLength: arcLengths(this.sessionArcs(), plan, arcs.length), length }
    );
  }

  keepsOnePath(): boolean {
    const single = this.singlePaths();
    return this.steady && this.graph.speakers.every(({ node }) => single[node.id] === 1);
  }

  private sessionArcs(): Int32Array {
    return this.context.shared("BGP session arcs", () => new Int32Array(this.graph.sessions.map(({ arc }) => arc)));
  }

  /** By node, whether it speaks BGP with multipath off. */
  private singlePaths(): Uint8Array {
    return this.context.shared(`BGP single paths ${this.plan.family}`, () =>
      Uint8Array.from(this.graph.speakerAt, (speaker, node) =>
        Number(speaker !== undefined && this.installs(node) === "first"),
      ),
    );
  }

  private speaker(node: number): Speaker {
    return this.graph.speakerAt[node] as Speaker;
  }

  private installed(speaker: Speaker, best: BgpRoute, ties: boolean): readonly BgpRoute[] {
    const tied = this.exchange.ties(speaker).filter(({ session }) => session);
    for (const { session } of tied) if (session) this.exchange.mattered[session.id] = this.context.scenario.epoch;
    if (ties) return tied;
    const likeness = likenessOf(speaker, best);
    const wanted = likeness(best);
    return tied.filter((route) => !route.session?.receiving.singlePath && likeness(route) === wanted);
  }

  private forwardRoute(node: number, route: BgpRoute, hops: HopList): void {
    const { session, parent } = route;
    if (session?.from.plane) {
      const { to } = session;
      // A printed route shows the tunnel's end, and the underlay's next hops toward it.
      hops.addresses?.nextHops.push(route.nextHop as Address);
      if (hops.addresses) this.exchange.nextHopOf(route)?.forward(to.node.router, hops);
      else sendThrough(this.context, to.node, tunnelOf(route), hops);
      return;
    }
    if (session?.kind === "leak") {
      // A route with no next hop is a connected or a discard route, which the other VRF's table knows.
      if (route.nextHop === undefined) hops.push(intoTable(session.from.node.id));
      else this.forwardRoute(session.from.node.id, parent as BgpRoute, hops);
      return;
    }
    if (route.nextHop === NEXT_HOPS.discard) {
      hops.push(DISCARDED);
      return;
    }
    if (hops.addresses && route.nextHop !== undefined) {
      hops.addresses.nextHops.push(route.nextHop);
      if (route.arc >= 0) hops.addresses.via.set(route.arc, route.nextHop);
    }
    if (route.arc >= 0) hops.push(route.arc);
    else this.exchange.nextHopOf(route)?.forward(node, hops);
  }

  /** Whether no failure can offer the speaker a better route than it has. */
  private isShortest(speaker: Speaker): boolean {
    if (this.contested || this.plan.shape === "policy") return false;
    if (this.plan.shape === "shortest") return true;
    if (!this.loopFree) {
      const origins = [...this.originators.keys()].filter((origin) => isFromTable(this.exchange.bestOf(origin)));
      this.loopFree = this.context
        .shared(LoopFreedom, () => new LoopFreedom(this.graph))
        .speakers(this.plan.carries, origins, this.context.scenario);
    }
    return this.loopFree[speaker.id] === 1;
  }

  private supportPath(from: Speaker, support: Support): void {
    for (let speaker = from; this.visited[speaker.id] !== support.token; ) {
      this.visited[speaker.id] = support.token;
      const session = this.exchange.bestOf(speaker)?.session;
      if (!session) {
        // An origin that appears only under failures would shorten paths, so every origin counts.
        for (const originator of this.originators.values()) originator.support(support);
        return;
      }
      support.addArc(session.arc);
      speaker = session.from;
    }
  }
}

/** Of a route that a VRF has imported. Under MPLS each router that changed the next hop also changed the label. */
function tunnelOf({ label, nextHop, parent }: BgpRoute): Tunnel {
  const { node, vni } = label as Label;
  if (vni !== undefined) return { vtep: nextHop as Address, vni };
  const stretches: Stretch[] = [];
  for (let route = parent; route?.session?.peering; route = route.parent) {
    const { from, kind, arc } = route.session;
    if (route.nextHop !== route.parent?.nextHop)
      stretches.push({
        address: route.nextHop as Address,
        router: from.node.id,
        direct: kind === "external" && arc >= 0,
      });
  }
  return { stretches, egress: node };
}

const isFromTable = (route: BgpRoute | undefined): boolean =>
  route !== undefined && !route.session && route.type !== "aggregate";

/** Without multipath-relax, equal paths need the best route's very AS path, or its neighbouring AS. */
export function likenessOf({ process }: Speaker, best: BgpRoute): (route: BgpRoute) => unknown {
  const { multipathRelax, multipathByNeighborAs: byNeighbor } = process;
  return ({ path }) => {
    if (multipathRelax) return undefined;
    return byNeighbor === "all" || (byNeighbor && best.type === "ebgp") ? firstAs(path) : formatPath(path);
  };
}

export function isMultipath({ process }: Speaker, { type, session }: BgpRoute): boolean {
  if (!session || session.receiving.singlePath) return false;
  const { multipath } = settingsFor(process, session.sending.family);
  return multipath.mixed || (type === "ebgp" ? multipath.external : multipath.internal);
}
