/**
 * BGP's exchange of routes for one prefix. In each round the speakers decide one after another, in name order. That
 * schedule is fixed: a session that never supplied a winning route has no effect on it.
 *
 * Where all take shortest paths, every schedule ends in the same state. The speakers then decide in order of path
 * length, which settles nearly all at their first turn.
 */

import { memo } from "../../model/collections.ts";
import { resolutionOf } from "../../model/device.ts";
import type { BgpGraph, Session, Speaker } from "../../network/bgp-graph.ts";
import type { Peering } from "../../network/bgp-peerings.ts";
import type { Address } from "../../packets/address.ts";
import { NEXT_HOPS, routeFacts } from "../attributes.ts";
import { Heap } from "../heap.ts";
import type { Context, NextHop, Originations } from "../route-source.ts";
import { isUp } from "../underlay-memory.ts";
import { receive } from "./advertise.ts";
import { losesTie, narrow, PATH_STEPS, TIE_BREAKS } from "./decision.ts";
import { Followers } from "./followers.ts";
import { type Habits, habitsOf } from "./habits.ts";
import type { Originator } from "./originator.ts";
import type { BgpPlan } from "./plan.ts";
import { type BgpRoute, distanceOf, isSameRoute, lengthOf, NO_PATH, originate } from "./route.ts";
import { findSpurs } from "./spurs.ts";

/**
 * - `repairs`: after failures, only the speakers whose routes they took decide again.
 * - `on-demand`: the core starts from nothing, and the other speakers decide when they are read.
 * - `whole`: all start from nothing.
 */
export type Pace = "repairs" | "on-demand" | "whole";

export class Exchange {
  /** By session, the last epoch in which it supplied a route that counted, or was wanted and down. */
  readonly mattered: Int32Array;
  /** The next hops that each speaker has looked up in this scenario. */
  readonly lookedUp: Set<NextHop>[] = [];

  private readonly graph: BgpGraph;
  /** By speaker. */
  private readonly best: (BgpRoute | undefined)[];
  private readonly own: (BgpRoute | undefined)[];
  /** For a speaker that sends several paths, those after its best, in order. */
  private readonly backups = new Map<Speaker, readonly BgpRoute[]>();
  /** The speakers that pass on no learnt route, because another protocol's is installed. */
  private readonly silent = new Set<Speaker>();
  /** What `ties` has found since the last round. */
  private readonly tied = new Map<Speaker, readonly BgpRoute[]>();
  private readonly dirty: Uint8Array;
  private readonly candidates: BgpRoute[] = [];
  /** The failure-free state, where it may be repaired: origins are steady, and every schedule ends in one state. */
  private intact: (BgpRoute | undefined)[] | undefined = undefined;
  private repairing = false;
  /** By speaker, the last epoch in which a repair took its route away. */
  private readonly clearedIn: Int32Array;
  /** By speaker on a spur, the one session that feeds it. A repair leaves these until they are read. */
  private spurs: (Session | undefined)[] | undefined = undefined;
  private readonly followers: Followers | undefined;
  /** By session, a route as it was once received. Repairs mostly offer the very same one again. */
  private readonly received: (BgpRoute | undefined)[] | undefined;
  private readonly touched: number[] = [];
  /** Set where speakers decide in order of path length. `dirty` then says who is in it. */
  private queue: Heap | undefined;
  /** Whether path length decides among learnt routes. */
  private readonly byLength: boolean;
  /** By speaker. */
  private readonly habits: readonly Habits[];
  private readonly defaults = new Map<Session, BgpRoute>();

  constructor(
    private readonly context: Context,
    private readonly plan: BgpPlan,
    private readonly originators: readonly Originator[],
    private readonly originations: Originations,
    private readonly pace: Pace,
  ) {
    const repairable = pace === "repairs";
    this.graph = context.network.bgp;
    this.best = this.graph.speakers.map(() => undefined);
    this.own = this.graph.speakers.map(() => undefined);
    this.byLength = repairable && plan.shape !== "policy";
    this.queue = this.byLength ? new Heap() : undefined;
    this.habits = context.shared(`BGP habits ${plan.family}`, () =>
      this.graph.speakers.map((one) => habitsOf(one, plan.family)),
    );
    this.received = repairable ? new Array(this.graph.sessions.length).fill(undefined) : undefined;
    this.followers = pace === "on-demand" ? new Followers(this.graph, plan, (one) => this.decide(one)) : undefined;
    this.dirty = new Uint8Array(this.best.length);
    this.clearedIn = new Int32Array(this.best.length);
    this.mattered = new Int32Array(this.graph.sessions.length);
  }

  restart(): void {
    const { intact, touched } = this;
    this.forgetTies();
    if (this.lookedUp.length > 0) this.lookedUp.length = 0;
    this.repairing = intact !== undefined;
    if (!intact) {
      this.best.fill(undefined);
      this.own.fill(undefined);
      this.dirty.fill(0);
      this.backups.clear();
      this.silent.clear();
      for (const { to } of this.plan.generators) this.dirty[to.id] = 1;
      return;
    }
    for (let id = touched.pop(); id !== undefined; id = touched.pop()) this.best[id] = intact[id];
    // With shared AS numbers a failure may bring a shorter path, by making a refused one acceptable.
    if (this.plan.shape !== "shortest") this.queue = undefined;
    const { failed, topology } = this.context.scenario;
    if (this.queue) this.spurs ??= findSpurs(this.graph, this.plan);
    for (let i = 0; i < failed.length; i++) {
      const { arcs } = topology.links[failed[i]];
      for (let j = 0; j < arcs.length; j++) {
        const speaker = this.graph.speakerAt[arcs[j].from.node.id];
        if (speaker && this.best[speaker.id]?.session?.arc === arcs[j].id) this.withdraw(speaker);
      }
    }
    for (let i = 0; i < touched.length; i++) this.wakeCleared(this.graph.speakers[touched[i]]);
  }

  round(): boolean {
    let changed = false;
    for (let i = 0; i < this.originators.length; i++) {
      const { speaker } = this.originators[i].origin;
      const route = this.originators[i].route(this.own[speaker.id]);
      if (route === this.own[speaker.id]) continue;
      this.own[speaker.id] = route;
      this.wake(speaker.id, 0);
      changed = true;
    }
    for (let i = 0; i < this.plan.yielding.length; i++) if (this.yield(this.plan.yielding[i])) changed = true;
    while (this.queue?.size) {
      const id = this.queue.take();
      if (this.dirty[id] && this.decide(this.graph.speakers[id])) changed = true;
    }
    for (let id = this.queue ? -1 : this.dirty.indexOf(1); id >= 0; id = this.dirty.indexOf(1, id + 1)) {
      if (this.followers?.has(id)) this.dirty[id] = 0;
      else if (this.decide(this.graph.speakers[id])) changed = true;
    }
    this.followers?.forget();
    this.forgetTies();
    // The queue leaves nothing for another round, as its origins are steady.
    if (this.queue) changed = false;
    if (!changed && this.pace === "repairs" && !this.intact && this.context.scenario.failed.length === 0)
      this.intact = this.best.slice();
    return changed;
  }

  bestOf(speaker: Speaker): BgpRoute | undefined {
    const { id } = speaker;
    this.followers?.settle(speaker);
    const feed = this.spurs?.[id];
    if (feed && this.clearedIn[id] !== this.context.scenario.epoch) {
      this.clearedIn[id] = this.context.scenario.epoch;
      this.touched.push(id);
      this.bestOf(feed.from);
      this.best[id] = this.gather(speaker) > 0 ? this.candidates[0] : undefined;
    }
    return this.best[id];
  }

  /** The speaker's routes that only tie-breaks tell apart. */
  ties(speaker: Speaker): readonly BgpRoute[] {
    this.bestOf(speaker);
    return this.tied.get(speaker) ?? memo(this.tied, speaker, () => this.findTies(speaker));
  }

  private forgetTies(): void {
    if (this.tied.size > 0) this.tied.clear();
  }

  private findTies(speaker: Speaker): BgpRoute[] {
    const count = narrow(
      this.candidates,
      this.gather(speaker),
      this.byLength ? PATH_STEPS : this.habits[speaker.id].tieSteps,
      speaker.process,
    );
    return this.candidates.slice(0, count);
  }

  /** All that the speaker may send. */
  offersOf(speaker: Speaker): (BgpRoute | undefined)[] {
    return [this.bestOf(speaker), ...(this.backups.get(speaker) ?? [])];
  }

  nextHopOf({ nextHop }: BgpRoute): NextHop | undefined {
    return nextHop === undefined || nextHop < 0n ? undefined : this.context.underlay?.nextHop(nextHop);
  }

  ownOf({ id }: Speaker): BgpRoute | undefined {
    return this.own[id];
  }

  /** What a session that carries the prefix would supply now, if its sender had this route. */
  offerOn(session: Session, sent: BgpRoute | undefined): BgpRoute | undefined {
    const policy = this.plan.policies[session.id];
    const offered = policy?.generated ? this.generated(session) : sent;
    if (!policy || !offered) return undefined;
    if ((offered.session || offered.type === "aggregate") && this.silent.has(session.from)) return undefined;
    const route = receive(session, offered, policy, this.context.policies);
    return route && this.mayUse(session, route) ? route : undefined;
  }

  /** Whether the route could be used now, if the session supplied it. It is given its cost to the next hop. */
  mayUse(session: Session, route: BgpRoute): boolean {
    return !(session.arc >= 0 && this.context.scenario.arcDown[session.arc]) && this.admits(session.to, session, route);
  }

  /** What the speaker would take of its own route and these, which are in the order of its sessions. */
  choiceAmong(speaker: Speaker, learnt: BgpRoute[]): BgpRoute | undefined {
    const own = this.own[speaker.id];
    if (this.habits[speaker.id].exportsTable)
      return this.againstTable(speaker, this.winnerOf(speaker, learnt, learnt.length));
    const routes = own ? [own, ...learnt] : learnt;
    return this.winnerOf(speaker, routes, routes.length);
  }

  /** Puts another stable state, by speaker, in place of the schedule's. Such an exchange is never repaired. */
  adopt(state: readonly (BgpRoute | undefined)[]): void {
    for (let id = 0; id < state.length; id++) this.best[id] = state[id];
    this.forgetTies();
  }

  /** Tells whether the speaker has fallen silent, or ceased to be. */
  private yield(speaker: Speaker): boolean {
    const source = this.originations.source(speaker.node.id);
    const silent = source !== undefined && source.floor !== this.plan.floor;
    if (silent === this.silent.has(speaker)) return false;
    if (silent) this.silent.add(speaker);
    else this.silent.delete(speaker);
    for (const { id, to } of speaker.outgoing) if (this.plan.carries[id]) this.wake(to.id, 0);
    return true;
  }

  /** Takes away the speaker's route and all that were made from it, so that nobody explores stale paths. */
  private withdraw(speaker: Speaker): void {
    const { id, outgoing } = speaker;
    if (this.spurs?.[id]) return;
    this.best[id] = undefined;
    this.clearedIn[id] = this.context.scenario.epoch;
    this.touched.push(id);
    for (let i = 0; i < outgoing.length; i++) {
      const { to } = outgoing[i];
      if (this.best[to.id]?.session === outgoing[i]) this.withdraw(to);
    }
  }

  private decide(speaker: Speaker): boolean {
    const { id, outgoing } = speaker;
    const { epoch } = this.context.scenario;
    const habits = this.habits[id];
    this.dirty[id] = 0;
    const count = this.gather(speaker, this.byLength);
    const all = habits.paths > 1 ? this.candidates.slice(0, count) : undefined;
    let winner = count === 1 ? this.candidates[0] : this.winnerOf(speaker, this.candidates, count);
    if (habits.exportsTable) winner = this.againstTable(speaker, winner);
    const sameBackups = !all || this.keepBackups(speaker, all, winner);
    if (isSameRoute(winner, this.best[id])) {
      if (sameBackups) return false;
    } else this.best[id] = winner;
    if (winner?.session) this.mattered[winner.session.id] = epoch;
    if (this.followers?.has(id)) return true;
    if (this.repairing && !this.queue) this.touched.push(id);
    const offered = lengthOf(winner) + 1;
    const { queue, spurs, clearedIn } = this;
    // A repair offers nothing better to those that kept their shortest paths.
    const onlyCleared = queue !== undefined && this.repairing;
    for (let i = 0; i < outgoing.length; i++) {
      const session = outgoing[i];
      const to = session.to.id;
      if ((onlyCleared && clearedIn[to] !== epoch) || !this.plan.carries[session.id] || spurs?.[to]) continue;
      if (!queue || lengthOf(this.best[to]) >= offered || this.best[to]?.session === session) this.wake(to, offered);
    }
    return true;
  }

  /** It reorders the first `count` routes. */
  private winnerOf({ id, process }: Speaker, routes: BgpRoute[], count: number): BgpRoute | undefined {
    const left = count > 1 ? narrow(routes, count, this.byLength ? PATH_STEPS : this.habits[id].steps, process) : count;
    if (left > 1) narrow(routes, left, TIE_BREAKS, process);
    return count > 0 ? routes[0] : undefined;
  }

  private againstTable(speaker: Speaker, learnt: BgpRoute | undefined): BgpRoute | undefined {
    const own = this.own[speaker.id];
    if (!own || !learnt) return own ?? learnt;
    const prefersLearnt = speaker.process.advertises === "table-or-best";
    return prefersLearnt || distanceOf(speaker, learnt) < (own.distance ?? 0) ? learnt : own;
  }

  /** RFC 7911: the next best paths, each with its own next hop or, in a plane, distinguisher. Tells whether they are as they were. */
  private keepBackups(speaker: Speaker, routes: readonly BgpRoute[], winner: BgpRoute | undefined): boolean {
    const old = this.backups.get(speaker) ?? [];
    const backups: BgpRoute[] = [];
    for (const { session } of routes) if (session) this.mattered[session.id] = this.context.scenario.epoch;
    let left = routes;
    for (let last = winner; last && backups.length + 1 < this.habits[speaker.id].paths; ) {
      const { nextHop, label } = last;
      left = left.filter((route) => (speaker.plane ? route.label?.rd !== label?.rd : route.nextHop !== nextHop));
      last = this.winnerOf(speaker, [...left], left.length);
      if (last) backups.push(old.find((route) => isSameRoute(route, last)) ?? last);
    }
    this.backups.set(speaker, backups);
    return backups.length === old.length && backups.every((route, i) => route === old[i]);
  }

  /** `length` is that of the shortest path that the speaker may now be offered. */
  private wake(speaker: number, length: number): void {
    this.dirty[speaker] = 1;
    this.queue?.offer(length, speaker);
  }

  private wakeCleared({ id, incoming }: Speaker): void {
    let shortest = NO_PATH;
    for (let i = 0; i < incoming.length; i++) {
      const { id: session, from, arc } = incoming[i];
      if (!this.plan.carries[session] || this.context.scenario.arcDown[arc]) continue;
      shortest = Math.min(shortest, lengthOf(this.best[from.id]));
    }
    if (shortest < NO_PATH || !this.queue) this.wake(id, shortest + 1);
  }

  /** Fills `candidates` with the speaker's usable routes, and returns their number. With `winners`, just those that may win. */
  private gather(speaker: Speaker, winners = false): number {
    const { candidates, plan } = this;
    const { id } = speaker;
    const incoming = this.followers?.sessionsTo(speaker) ?? speaker.incoming;
    const { scenario, policies, shortcuts } = this.context;
    const { best, received } = this;
    const { arcDown } = scenario;
    const { byLength, silent } = this;
    const anySilent = plan.yielding.length > 0;
    let count = 0;
    const own = this.own[id];
    if (own && !this.habits[id].exportsTable) candidates[count++] = own;
    let shortest = NO_PATH;
    let leader: BgpRoute | undefined;
    for (let i = 0; i < incoming.length; i++) {
      const session = incoming[i];
      const policy = shortcuts && !plan.carries[session.id] ? undefined : plan.policies[session.id];
      if (!policy) continue;
      const offered = policy.generated ? this.generated(session) : best[session.from.id];
      if (!offered || lengthOf(offered) >= shortest || (session.arc >= 0 && arcDown[session.arc])) continue;
      if (leader && losesTie(session, offered, leader)) continue;
      if (anySilent && (offered.session || offered.type === "aggregate") && silent.has(session.from)) continue;
      let route = received?.[session.id];
      if (route?.parent !== offered) {
        route = receive(session, offered, policy, policies);
        if (received && (!this.repairing || !received[session.id])) received[session.id] = route;
      }
      if (route && ((route.arc >= 0 && !plan.medsDiffer) || this.admits(speaker, session, route))) {
        if (byLength) shortest = Math.min(shortest, lengthOf(route));
        if (winners && lengthOf(route) === shortest) leader = route;
        candidates[count++] = route;
      }
      if (session.paths === 1 || policy.generated) continue;
      for (const backup of this.backups.get(session.from)?.slice(0, session.paths - 1) ?? []) {
        const further = receive(session, backup, policy, policies);
        if (further && this.admits(speaker, session, further)) candidates[count++] = further;
      }
    }
    return count;
  }

  /** Whether the session is up and the route's next hop can be reached. A leaked route's was in its own VRF. */
  private admits(speaker: Speaker, session: Session, route: BgpRoute): boolean {
    if (route.arc < 0 && session.kind !== "leak") {
      if (session.arc < 0 && !this.connects(session)) return false;
      if (route.nextHop !== NEXT_HOPS.discard && !this.resolve(speaker, route)) return false;
    }
    // A route that loses can still knock out another by its MED.
    if (this.plan.medsDiffer) this.mattered[session.id] = this.context.scenario.epoch;
    return true;
  }

  private connects(session: Session): boolean {
    if (isUp(this.context, session.peering as Peering)) return true;
    this.mattered[session.id] = this.context.scenario.epoch;
    return false;
  }

  private resolve({ id, node, process, plane }: Speaker, route: BgpRoute): boolean {
    const nextHop = this.nextHopOf(route);
    if (!nextHop) return false;
    this.lookedUp[id] ??= new Set();
    this.lookedUp[id].add(nextHop);
    if (process.refusesOwnNextHop && !plane && route.nextHop === this.plan.host) return false;
    route.igpCost = nextHop.cost(node.id, resolutionOf(node.vrf, route.nextHop as Address).bgp);
    return route.igpCost >= 0;
  }

  private generated(session: Session): BgpRoute {
    return memo(this.defaults, session, () => originate(session.from, routeFacts("bgp-local", {})));
  }
}
