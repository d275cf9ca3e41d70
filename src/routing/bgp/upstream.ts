/**
 * The links that a speaker's routes rest on, where they do not follow shortest paths. A neighbour that loses a route
 * which it did not export may export its next one, so that a path changes though none of its links failed. So
 * everything counts that supplied a route to a speaker upstream, but for two cases that say why not.
 */
import type { Session, Speaker } from "../../network/bgp-graph.ts";
import { supportCondition } from "../conditions.ts";
import type { Context, Originations } from "../route-source.ts";
import type { Support } from "../support.ts";
import { isUp } from "../underlay-memory.ts";
import type { Exchange } from "./exchange.ts";
import type { Originator } from "./originator.ts";
import type { BgpPlan } from "./plan.ts";
import { type BgpRoute, exportsTable } from "./route.ts";

export function supportSession({ underlay }: Context, session: Session | undefined, support: Support): void {
  if (session && session.arc >= 0) support.addArc(session.arc);
  else if (session?.peering) underlay?.supportConnection(session.peering, support);
}

export class Upstream {
  /** By speaker, the last collection that it was added to. */
  private readonly visited: Int32Array;

  constructor(
    private readonly context: Context,
    private readonly plan: BgpPlan,
    private readonly exchange: Exchange,
    private readonly originators: ReadonlyMap<Speaker, Originator>,
    private readonly originations: Originations,
  ) {
    this.visited = new Int32Array(context.network.bgp.speakers.length);
  }

  support(start: Speaker, support: Support): void {
    const { plan, exchange, context } = this;
    for (const condition of plan.conditions) supportCondition(context, condition, support);
    const open = [start];
    for (let speaker = open.pop(); speaker; speaker = open.pop()) {
      if (this.visited[speaker.id] === support.token) continue;
      this.visited[speaker.id] = support.token;
      const best = exchange.bestOf(speaker);
      if (speaker.plane && plan.exporters && this.supportDirectPaths(speaker, support, open)) continue;
      this.originators.get(speaker)?.support(support);
      if (plan.yielding.includes(speaker)) this.originations.supportInstalled(speaker.node.id, support);
      if (this.keepsItsOwn(speaker, best)) continue;
      this.supportNextHops(speaker, support);
      for (const session of speaker.incoming) {
        if (!plan.carries[session.id]) continue;
        if (exchange.mattered[session.id] === context.scenario.epoch || best?.session === session)
          supportSession(context, session, support);
        open.push(session.from);
      }
    }
  }

  /** With no preference anywhere, no learnt route displaces one from the speaker's own table. */
  private keepsItsOwn(speaker: Speaker, best: BgpRoute | undefined): boolean {
    if (!this.plan.unranked || !best || best.session || best.type === "aggregate" || speaker.plane) return false;
    const { advertises, skipsSteps } = speaker.process;
    if (skipsSteps?.length || speaker.outgoing.some(({ paths }) => paths > 1)) return false;
    return (
      !exportsTable(speaker) || (advertises === "table" && (best.distance ?? 0) <= this.plan.floor[speaker.node.id])
    );
  }

  private supportNextHops(speaker: Speaker, support: Support): void {
    const { plan } = this;
    const nextHops = this.exchange.lookedUp[speaker.id];
    if (!nextHops) return;
    const meetsRivals = ({ id, kind, to }: Session) =>
      kind === "leak" && plan.carries[id] && to.incoming.some((other) => other.id !== id && plan.carries[other.id]);
    // The cost to a next hop matters only against another's.
    const compares =
      nextHops.size > 1 ||
      plan.readsCosts ||
      (speaker.plane ? speaker.outgoing.some(meetsRivals) : plan.crossesVrfs) ||
      this.originators.has(speaker) ||
      speaker.incoming.some(({ id, arc }) => arc >= 0 && plan.carries[id]);
    for (const nextHop of nextHops) {
      if (compares) nextHop.support(speaker.node.id, support);
      else nextHop.supportPresence(speaker.node.id, support);
    }
  }

  /**
   * In a plane where each distinguisher has one exporter and fewer sessions always win, a route that came through at
   * most one other router stays while its own sessions do, and while no rival as short appears. Tells whether all of
   * the speaker's routes are such. The VRFs that may export join `open`.
   */
  private supportDirectPaths(hub: Speaker, support: Support, open: Speaker[]): boolean {
    const { context, exchange } = this;
    const routeAt = (speaker: Speaker, rd: string) => exchange.offersOf(speaker).find((one) => one?.label?.rd === rd);
    const isDirect = (route: BgpRoute | undefined, from: Speaker) => route?.session?.from === from;
    this.supportNextHops(hub, support);
    for (const { speaker: origin, vrf, rd } of this.plan.exporters ?? []) {
      if (origin.plane !== hub.plane) continue;
      if (vrf) open.push(vrf);
      else this.originators.get(origin)?.support(support);
      if (origin === hub || !routeAt(origin, rd)) continue;
      const route = routeAt(hub, rd);
      if (!route || !(isDirect(route, origin) || isDirect(route.parent, origin))) return false;
      for (const session of hub.incoming) {
        const { id, from, peering, arc } = session;
        if (!peering || !this.plan.carries[id]) continue;
        const isTaken = session === route.session;
        const isLive = arc >= 0 ? !context.scenario.arcDown[arc] : isUp(context, peering);
        if (isTaken || !isLive) supportSession(context, session, support);
        if (from === origin || !isLive || (!isTaken && isDirect(routeAt(from, rd), origin))) continue;
        for (const first of origin.outgoing) if (first.to === from) supportSession(context, first, support);
        this.supportNextHops(from, support);
      }
    }
    return true;
  }
}
