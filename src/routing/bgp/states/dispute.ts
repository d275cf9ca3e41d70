/** The stable states of a prefix that planning could not show to have just one. */
import { memo } from "../../../model/collections.ts";
import type { Speaker } from "../../../network/bgp-graph.ts";
import type { Prefix } from "../../../packets/prefix.ts";
import type { Context } from "../../route-source.ts";
import type { Support } from "../../support.ts";
import { coreOf } from "../core.ts";
import type { Exchange } from "../exchange.ts";
import type { BgpPlan } from "../plan.ts";
import type { BgpRoute } from "../route.ts";
import { Allowance } from "./allowance.ts";
import { type Outline, Outlines } from "./outlines.ts";
import { Rivalry } from "./rivalry.ts";
import { type State, StateSearch, type Tools } from "./search.ts";
import { findWheels, type Wheels } from "./wheels.ts";

/** It tells a speaker's route in one state from that in another, and orders them by neighbour. */
const sourceOf = (route: BgpRoute | undefined): number =>
  route?.session ? route.session.to.incoming.indexOf(route.session) : route ? -1 : -2;

export class Dispute {
  /** In the scenario last examined, the speakers that every state rests on. */
  suspects: readonly Speaker[] = [];
  /** There, how many stable states were found, and whether those are all. */
  stable = 0;
  complete = true;
  /** First what the schedule reached, even if it did not settle. */
  states: readonly State[] = [];
  private failures: readonly number[] | undefined = undefined;
  private epoch = 0;
  private guessed = false;
  private supported = 0;
  private readonly tools: Tools;
  /** By the outlines of what is originated. */
  private readonly wheels = new Map<string, Wheels>();
  private readonly seeds = new WeakMap<BgpRoute, Outline>();

  constructor(context: Context, plan: BgpPlan, exchange: Exchange) {
    const allowance = new Allowance(context.scenario.states.allowance);
    const core = coreOf(context.network.bgp, plan);
    const outlines = new Outlines(context, plan, core.feeds, allowance);
    this.tools = { context, plan, exchange, outlines, rivalry: new Rivalry(context, exchange), allowance, core };
  }

  /** Whether no wheel can form under any failures, while the origins keep the routes that they have now. */
  get isHarmless(): boolean {
    return this.wheelsNow()?.suspects.length === 0;
  }

  /** Whether the current failures are those last examined. */
  get isCurrent(): boolean {
    return this.failures === this.tools.context.scenario.failures;
  }

  /** Finds the states of the current scenario, in which the schedule has just run. */
  examine(settled: boolean): void {
    const { context, exchange, core } = this.tools;
    const wheels = this.wheelsNow();
    const search = wheels?.suspects.length ? new StateSearch(this.tools, wheels.order) : undefined;
    const reached = context.network.bgp.speakers.map((speaker) => exchange.bestOf(speaker));
    const isOther = (state: State) =>
      !settled || core.speakers.some(({ id }) => state[id]?.session !== reached[id]?.session);
    const compare = (a: State, b: State) =>
      core.speakers.reduce((order, { id }) => order || sourceOf(a[id]) - sourceOf(b[id]), 0);
    const others = search?.states.filter(isOther).sort(compare) ?? [];
    this.states = [reached, ...others.map((state) => this.withFollowers(state))];
    this.stable = this.states.length - Number(!settled);
    this.complete = search ? search.complete : wheels !== undefined;
    this.suspects = wheels?.suspects ?? [];
    this.guessed = search?.guessed ?? false;
    this.failures = context.scenario.failures;
    this.epoch = context.scenario.epoch;
  }

  /** Puts the state that the scenario has chosen in place, and returns its index. */
  enter(prefix: Prefix): number {
    const { context, exchange } = this.tools;
    const { states, epoch } = context.scenario;
    if (!this.complete) states.unexamined++;
    // What mattered to the schedule or the search matters in every state.
    const { mattered } = exchange;
    if (epoch !== this.epoch)
      for (let id = 0; id < mattered.length; id++) if (mattered[id] === this.epoch) mattered[id] = epoch;
    this.epoch = epoch;
    if (this.states.length === 1) return 0;
    const index = states.choose(prefix, this.states.length);
    exchange.adopt(this.states[index]);
    return index;
  }

  /** Whether the collection needs the suspects' links and has not been given them. Certain routes need none. */
  isNewTo({ token }: Support): boolean {
    const isNew = this.guessed && this.supported !== token;
    this.supported = token;
    return isNew;
  }

  private withFollowers(ofCore: State): State {
    const { context, plan, exchange, core, allowance } = this.tools;
    const state = ofCore.slice();
    for (const speaker of core.followers) {
      const learnt: BgpRoute[] = [];
      for (const session of speaker.incoming) {
        const route = plan.carries[session.id] && exchange.offerOn(session, state[session.from.id]);
        if (route) learnt.push(route);
      }
      allowance.spend(speaker.incoming.length);
      const route = exchange.choiceAmong(speaker, learnt);
      if (route?.session) exchange.mattered[route.session.id] = context.scenario.epoch;
      state[speaker.id] = route;
    }
    return state;
  }

  /** Undefined once the allowance is spent. */
  private wheelsNow(): Wheels | undefined {
    const { plan, exchange, outlines, core, allowance } = this.tools;
    if (allowance.isSpent) return undefined;
    const seeds: Outline[] = [];
    const add = (speaker: Speaker, route: BgpRoute | undefined) => {
      if (!route) return;
      if (!this.seeds.has(route)) this.seeds.set(route, outlines.of(speaker, route));
      seeds.push(this.seeds.get(route) as Outline);
    };
    for (const { speaker } of plan.origins) if (core.speakers.includes(speaker)) add(speaker, exchange.ownOf(speaker));
    for (const session of plan.generators)
      if (core.feeds[session.id]) add(session.to, exchange.offerOn(session, undefined));
    const key = seeds.map(({ id }) => id).join();
    const wheels = memo(this.wheels, key, () => findWheels(this.tools, seeds));
    return allowance.isSpent ? undefined : wheels;
  }
}
