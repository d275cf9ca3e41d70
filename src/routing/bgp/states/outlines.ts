/**
 * The routes that speakers may hold, in outline: without the tail of the AS path, and without the communities that no
 * policy reads. A network has exponentially many paths but few outlines. They pass through the simulator's own
 * `receive`, where a match on what was left out goes both ways, so every real route has its outline here.
 */
import { type Community, NO_EXPORT, type RouteMatch, type RouteSet } from "../../../model/route-policy.ts";
import type { Session, Speaker } from "../../../network/bgp-graph.ts";
import { firstAs, prepend } from "../../as-path.ts";
import { type Attributes, NONE } from "../../attributes.ts";
import { PolicyEvaluator, Regexes } from "../../policy-evaluator.ts";
import type { Context } from "../../route-source.ts";
import { matchesOf } from "../../transfer.ts";
import { receive } from "../advertise.ts";
import type { BgpPlan } from "../plan.ts";
import { type BgpRoute, copy, lengthOf } from "../route.ts";
import type { SessionPolicy } from "../session-policies.ts";
import type { Allowance } from "./allowance.ts";

export interface Outline {
  readonly id: number;
  readonly speaker: Speaker;
  /** Its path has just the neighbouring AS, and its cluster list at most one entry. */
  readonly route: BgpRoute;
  /** The speaker that it came from, or -1. */
  readonly sender: number;
  onward: readonly Extension[] | undefined;
  /** For the search: the last flood that reached it, and its least length there. */
  floodedIn: number;
  length: number;
  /** For the search: the last epoch in which it could be used, or minus the last in which it could not. */
  usableIn: number;
}

export interface Extension {
  readonly to: Outline;
  /** What the session adds to the path's length. Undefined where it may take ASes away. */
  readonly adds: number | undefined;
}

/** In steps. */
const COST_OF_OUTLINE = 4;

/** Answers from a list of guesses where an outline lacks what a match reads. */
class Guesser extends PolicyEvaluator {
  private readonly guesses: boolean[] = [];
  private asked = 0;

  /** `keepsEmptiness`: an outline's path is empty just where the route's is. */
  constructor(
    regexes: Regexes,
    private readonly keepsEmptiness: boolean,
  ) {
    super(regexes, () => this.guess());
  }

  /** Moves to the next list of guesses, if the last run left one untried. */
  turn(): boolean {
    const { guesses } = this;
    this.asked = 0;
    while (guesses.at(-1) === true) guesses.pop();
    if (guesses.length > 0) guesses[guesses.length - 1] = true;
    return guesses.length > 0;
  }

  protected override matches(match: RouteMatch, route: Attributes, seen: Attributes, applied?: Set<RouteSet["kind"]>) {
    const readsTail =
      match.kind === "as-path"
        ? !this.keepsEmptiness || match.lists.some(({ entries }) => entries.some(({ regex }) => !BLIND.test(regex)))
        : (match.kind === "range" ? match.attribute : match.kind) === "path-length";
    return readsTail ? this.guess() : super.matches(match, route, seen, applied);
  }

  private guess(): boolean {
    this.guesses[this.asked] ??= false;
    return this.guesses[this.asked++];
  }
}

/** The patterns for an empty path and for any path. */
const BLIND = /^(\^\$|\^?\.\*\$?)$/;

/** Tells which communities can sway a policy of these. RFC 1997's own always can. */
function readersOf(policies: readonly SessionPolicy[]): (community: Community) => boolean {
  const named = new Set<unknown>();
  const matching = policies.filter((policy) => !policy.transparent);
  for (const match of matchesOf(matching.flatMap((policy) => [...policy.out, ...policy.in]))) {
    if (match.kind !== "community") continue;
    for (const entry of match.lists.flatMap(({ entries }) => entries)) {
      if (match.exact || "regex" in entry || entry.all.some((one) => typeof one === "object")) return () => true;
      for (const one of entry.all) named.add(one);
    }
  }
  return (community) => named.has(community) || (typeof community === "number" && community >= NO_EXPORT);
}

export class Outlines {
  count = 0;
  /** Numbers the floods. */
  floods = 0;
  /** By speaker. */
  readonly heldBy: readonly Outline[][];
  /** By session, and after those by speaker for its own routes. */
  private readonly bySource: (Outline[] | undefined)[];
  /** By transparent session, what it last made of a learnt route. */
  private readonly lastOver: ({ sent: BgpRoute; extension: Extension } | undefined)[];
  private readonly guesser: Guesser;
  private readonly isRead: (community: Community) => boolean;

  /** `feeds`: by session, whether routes are followed across it. */
  constructor(
    context: Context,
    private readonly plan: BgpPlan,
    private readonly feeds: Uint8Array,
    private readonly allowance: Allowance,
  ) {
    this.bySource = new Array(plan.carries.length + plan.holds.length).fill(undefined);
    this.lastOver = new Array(plan.carries.length).fill(undefined);
    this.heldBy = context.network.bgp.speakers.map(() => []);
    const carrying = context.network.bgp.sessions.filter(({ id }) => feeds[id]);
    this.isRead = readersOf(carrying.map(({ id }) => plan.policies[id] as SessionPolicy));
    this.guesser = new Guesser(
      context.shared(Regexes, () => new Regexes()),
      !carrying.some(({ kind, sending }) => kind === "member" || sending.removePrivateAs) &&
        !plan.origins.some(({ aggregate }) => aggregate),
    );
  }

  of(speaker: Speaker, whole: BgpRoute): Outline {
    const slot = whole.session ? whole.session.id : this.plan.carries.length + speaker.id;
    const known = this.bySource[slot] ?? [];
    this.allowance.spend(COST_OF_OUTLINE + known.length);
    const communities = whole.communities.length > 0 ? whole.communities.filter(this.isRead) : NONE;
    for (let i = 0; i < known.length; i++) if (fits(known[i].route, whole, communities)) return known[i];
    const { clusters } = whole;
    const route = copy(
      whole,
      whole.session,
      undefined,
      whole.originator,
      clusters.length > 1 ? [clusters[0]] : clusters,
    );
    const neighbor = firstAs(whole.path);
    route.path = neighbor === undefined ? undefined : prepend(neighbor, undefined);
    route.communities = communities;
    route.distance = whole.distance;
    route.label = whole.label;
    route.arc = whole.arc;
    const sender = whole.session?.from.id ?? -1;
    const outline = {
      id: this.count++,
      speaker,
      route,
      sender,
      onward: undefined,
      floodedIn: 0,
      length: 0,
      usableIn: 0,
    };
    this.heldBy[speaker.id].push(outline);
    known.push(outline);
    this.bySource[slot] = known;
    return outline;
  }

  /** What neighbours may make of it, whatever has failed. */
  onward(outline: Outline): readonly Extension[] {
    if (outline.onward) return outline.onward;
    const { outgoing } = outline.speaker;
    const extensions: Extension[] = [];
    for (let i = 0; i < outgoing.length; i++) this.extend(outline.route, outgoing[i], extensions);
    outline.onward = extensions;
    return extensions;
  }

  private extend(sent: BgpRoute, session: Session, extensions: Extension[]): void {
    const policy = this.plan.policies[session.id];
    if (!this.feeds[session.id] || !policy || policy.generated) return;
    const isReset = policy.transparent && passesLittleOn(sent, session);
    const last = isReset ? this.lastOver[session.id] : undefined;
    if (last && last.sent.origin === sent.origin && areSame(last.sent.communities, sent.communities)) {
      extensions.push(last.extension);
      return;
    }
    do {
      const route = receive(session, sent, policy, this.guesser);
      const adds = route && !session.sending.removePrivateAs ? lengthOf(route) - lengthOf(sent) : undefined;
      if (!route) continue;
      const extension = { to: this.of(session.to, route), adds };
      extensions.push(extension);
      if (isReset) this.lastOver[session.id] = { sent, extension };
    } while (this.guesser.turn() && this.allowance.spend(COST_OF_OUTLINE));
  }
}

/** For two routes from one source. `communities` are those of `whole` that are read. */
const fits = (outline: BgpRoute, whole: BgpRoute, communities: readonly Community[]): boolean =>
  outline.localPreference === whole.localPreference &&
  outline.weight === whole.weight &&
  outline.distance === whole.distance &&
  outline.origin === whole.origin &&
  outline.metric === whole.metric &&
  outline.hasMetric === whole.hasMetric &&
  outline.nextHop === whole.nextHop &&
  outline.originator === whole.originator &&
  outline.clusters[0] === whole.clusters[0] &&
  outline.type === whole.type &&
  outline.madeFrom === whole.madeFrom &&
  outline.tag === whole.tag &&
  outline.port === whole.port &&
  outline.label?.rd === whole.label?.rd &&
  outline.path?.segment === firstAs(whole.path) &&
  areSame(outline.communities, communities);

const areSame = (a: readonly Community[], b: readonly Community[]): boolean =>
  a.length === b.length && (a.length === 0 || a.every((community, i) => community === b[i]));

/** Whether a transparent session would not refuse the route as a loop, and keep just its origin code and communities. */
const passesLittleOn = (sent: BgpRoute, { peering, receiver }: Session): boolean =>
  sent.session !== undefined && sent.session.peering !== peering && sent.path?.segment !== receiver?.asn;
