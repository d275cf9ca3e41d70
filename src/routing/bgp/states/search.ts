/**
 * Every stable state of one scenario: each speaker has the best of what its neighbours' routes offer it, and every
 * route leads back to an origin. Speakers are settled outwards from the origins. One whose best offer no route could
 * still beat is settled for certain. Where none is, the search tries a speaker with its offer and without.
 *
 * A session is marked as mattering when its offer could win. Without any other, the same search gives the same states.
 */
import { memo } from "../../../model/collections.ts";
import type { Session, Speaker } from "../../../network/bgp-graph.ts";
import type { Context } from "../../route-source.ts";
import { MAX_STATES } from "../../state-choices.ts";
import type { Core } from "../core.ts";
import type { Exchange } from "../exchange.ts";
import type { BgpPlan } from "../plan.ts";
import { type BgpRoute, lengthOf } from "../route.ts";
import type { Allowance } from "./allowance.ts";
import type { Outline, Outlines } from "./outlines.ts";
import type { Rivalry } from "./rivalry.ts";

/** By speaker. */
export type State = readonly (BgpRoute | undefined)[];

export interface Tools {
  readonly context: Context;
  readonly plan: BgpPlan;
  readonly exchange: Exchange;
  readonly outlines: Outlines;
  readonly rivalry: Rivalry;
  readonly allowance: Allowance;
  readonly core: Core;
}

/** A state in the making, by speaker. */
interface Draft {
  /** Null for a speaker that is settled with no route. */
  readonly taken: (BgpRoute | null | undefined)[];
  /** Its own route and settled neighbours' offers, but for those that another rules out. */
  readonly live: (readonly BgpRoute[] | undefined)[];
  /** Offers that this branch does not take. */
  readonly refused: readonly BgpRoute[];
}

const NO_ROUTES: readonly BgpRoute[] = [];
/** In steps. */
const COST_OF_OFFER = 3;
/** It keeps the recursion within the stack. */
const MAX_GUESSES = 1000;

export class StateSearch {
  /** They have the core alone. */
  readonly states: State[] = [];
  /** Whether `states` has them all. */
  complete = true;
  /** Whether some speaker had to be tried both ways. */
  guessed = false;
  /** By session, the offer of its settled sender in the current branch. */
  private readonly offers: (BgpRoute | undefined)[];
  private readonly outlineOf = new Map<BgpRoute, Outline>();

  /** `order`: see `Wheels`. */
  constructor(
    private readonly tools: Tools,
    private readonly order: readonly number[],
  ) {
    const { plan, exchange, core } = tools;
    const none = (length: number) => new Array(length).fill(undefined);
    this.offers = none(plan.carries.length);
    const draft: Draft = { taken: none(plan.holds.length), live: none(plan.holds.length), refused: [] };
    for (const speaker of core.speakers) {
      const own = exchange.ownOf(speaker);
      draft.live[speaker.id] = own && [own];
    }
    for (const session of plan.generators) if (core.feeds[session.id]) this.offer(draft, session, undefined);
    this.explore(draft, core.speakers, 0);
  }

  private explore(draft: Draft, unsettled: readonly Speaker[], guesses: number): void {
    const open = this.settleCertain(draft, unsettled);
    const { allowance, core } = this.tools;
    if (allowance.isSpent || guesses > MAX_GUESSES || this.states.length >= MAX_STATES) this.complete = false;
    if (!open || !this.complete) return;
    if (open.length === 0) {
      if (core.speakers.every((speaker) => this.isStable(draft, speaker)))
        this.states.push(draft.taken.map((route) => route ?? undefined));
      return;
    }
    this.guessed = true;
    const [speaker, route] = this.firstOption(draft, open);
    const taking = { ...draft, taken: draft.taken.slice(), live: draft.live.slice() };
    if (this.take(taking, speaker, route)) this.explore(taking, open, guesses + 1);
    this.explore({ ...draft, refused: [...draft.refused, route] }, open, guesses + 1);
  }

  /** Returns the speakers that are left, or undefined where the draft cannot become stable. */
  private settleCertain(draft: Draft, unsettled: readonly Speaker[]): readonly Speaker[] | undefined {
    const { allowance, core } = this.tools;
    let open = unsettled.filter(({ id }) => draft.taken[id] === undefined);
    while (open.length > 0 && allowance.spend(open.length)) {
      this.flood(draft, open);
      const waiting = open.slice();
      for (let at = 0; at < waiting.length; at++) {
        const speaker = waiting[at];
        if (draft.taken[speaker.id] !== undefined || this.isContested(draft, speaker)) continue;
        const options = this.optionsOf(draft, speaker);
        if (options.length > 1) continue;
        // A speaker that has an offer takes some route.
        if (options.length === 0 && draft.live[speaker.id]) return undefined;
        if (!this.take(draft, speaker, options[0])) return undefined;
        const { outgoing } = speaker;
        for (let i = 0; i < outgoing.length; i++) if (core.feeds[outgoing[i].id]) waiting.push(outgoing[i].to);
      }
      const left = open.filter(({ id }) => draft.taken[id] === undefined);
      if (left.length === open.length) break;
      open = left;
    }
    return open;
  }

  private optionsOf({ live, refused }: Draft, { id }: Speaker): readonly BgpRoute[] {
    const routes = live[id] ?? NO_ROUTES;
    return refused.length === 0 ? routes : routes.filter((route) => !refused.includes(route));
  }

  /** Tells whether all that are settled can keep their routes. */
  private take(draft: Draft, { id, outgoing }: Speaker, route: BgpRoute | undefined): boolean {
    const { policies } = this.tools.plan;
    const { feeds } = this.tools.core;
    draft.taken[id] = route ?? null;
    for (let i = 0; i < outgoing.length; i++) {
      const session = outgoing[i];
      if (feeds[session.id] && !policies[session.id]?.generated && !this.offer(draft, session, route)) return false;
    }
    return true;
  }

  private offer(draft: Draft, session: Session, sent: BgpRoute | undefined): boolean {
    const { exchange, rivalry, allowance, context } = this.tools;
    const { id, to } = session;
    allowance.spend(COST_OF_OFFER);
    const route = exchange.offerOn(session, sent);
    this.offers[id] = route;
    if (!route || this.isRuledOut(draft, to, route, lengthOf(route))) return true;
    exchange.mattered[id] = context.scenario.epoch;
    const live = [route];
    const old = draft.live[to.id] ?? NO_ROUTES;
    for (let i = 0; i < old.length; i++) if (!rivalry.rulesOut(to, route, old[i])) live.push(old[i]);
    draft.live[to.id] = live;
    const taken = draft.taken[to.id];
    return taken === undefined || live.includes(taken as BgpRoute);
  }

  private isRuledOut({ live }: Draft, speaker: Speaker, route: BgpRoute, length: number): boolean {
    const ours = live[speaker.id] ?? NO_ROUTES;
    for (let i = 0; i < ours.length; i++) if (this.tools.rivalry.rulesOut(speaker, ours[i], route, length)) return true;
    return false;
  }

  /** The one that the fewest others can sway. */
  private firstOption(draft: Draft, open: readonly Speaker[]): [Speaker, BgpRoute] {
    const options: [Speaker, BgpRoute][] = [];
    for (const speaker of open) {
      if (draft.live[speaker.id]) for (const route of this.optionsOf(draft, speaker)) options.push([speaker, route]);
    }
    const order = ([speaker, route]: [Speaker, BgpRoute]) => this.order[this.outline(speaker, route).id];
    return options.reduce((a, b) => ((order(b) - order(a) || lengthOf(b[1]) - lengthOf(a[1])) < 0 ? b : a));
  }

  /** Whether the last flood brought it a route that may win, from a neighbour that is still open. */
  private isContested(draft: Draft, speaker: Speaker): boolean {
    const { heldBy, floods } = this.tools.outlines;
    const held = heldBy[speaker.id];
    for (let i = 0; i < held.length; i++) {
      const { floodedIn, sender, route, length } = held[i];
      if (floodedIn !== floods || draft.taken[sender] !== undefined) continue;
      if (!this.isRuledOut(draft, speaker, route, length)) return true;
    }
    return false;
  }

  /** Passes the open speakers' options through one another, in outline. It stays an over-estimate as more settle. */
  private flood(draft: Draft, open: readonly Speaker[]): void {
    const { outlines } = this.tools;
    outlines.floods++;
    const queue: Outline[] = [];
    for (let i = 0; i < open.length; i++) {
      const options = this.optionsOf(draft, open[i]);
      for (let j = 0; j < options.length; j++)
        this.passOn(draft, this.outline(open[i], options[j]), lengthOf(options[j]), queue);
    }
    for (let at = 0; at < queue.length; at++) this.passOn(draft, queue[at], queue[at].length, queue);
  }

  private passOn(draft: Draft, outline: Outline, least: number, queue: Outline[]): void {
    const { outlines, exchange, allowance, context } = this.tools;
    const { epoch } = context.scenario;
    const onward = outlines.onward(outline);
    if (!allowance.spend(onward.length)) return;
    for (let i = 0; i < onward.length; i++) {
      const { to, adds } = onward[i];
      const { speaker, route } = to;
      const length = adds === undefined ? 0 : least + adds;
      if (draft.taken[speaker.id] !== undefined || (to.floodedIn === outlines.floods && to.length <= length)) continue;
      if (Math.abs(to.usableIn) !== epoch)
        to.usableIn = exchange.mayUse(route.session as Session, route) ? epoch : -epoch;
      if (to.usableIn < 0 || this.isRuledOut(draft, speaker, route, length)) continue;
      to.floodedIn = outlines.floods;
      to.length = length;
      queue.push(to);
    }
  }

  private outline(speaker: Speaker, route: BgpRoute): Outline {
    return memo(this.outlineOf, route, () => this.tools.outlines.of(speaker, route));
  }

  /** Where MEDs keep any one route from ruling out the others, the decision process has the last word. */
  private isStable({ taken, live }: Draft, speaker: Speaker): boolean {
    if ((live[speaker.id] ?? NO_ROUTES).length <= 1) return true;
    const learnt = speaker.incoming.map(({ id }) => this.offers[id]).filter((route) => route !== undefined);
    return this.tools.exchange.choiceAmong(speaker, learnt) === (taken[speaker.id] ?? undefined);
  }
}
