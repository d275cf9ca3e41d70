/** Route policies, narrowed to what is known before any route arrives: above all, the prefix. */
import { memo } from "../model/collections.ts";
import type {
  Community,
  MatchList,
  PolicyClause,
  PrefixEntry,
  RouteMatch,
  RoutePolicy,
  RouteSet,
  RouteType,
} from "../model/route-policy.ts";
import type { Prefix } from "../packets/prefix.ts";
import { entryFor } from "./prefix-lists.ts";

/** What is left of a chain of policies. Policies that let the route through as it is are gone. */
export type Transfer = readonly RoutePolicy[];

/** A `route-exists` match, with the node whose table it reads. */
export type Condition = Extract<RouteMatch, { kind: "route-exists" }> & { readonly node?: number };

/** What is known of the routes that a policy will meet. A match on anything else stays. */
export interface Known {
  /** Whether a prefix list permits their prefix. */
  readonly lists?: (list: MatchList<PrefixEntry>) => boolean;
  readonly types?: readonly RouteType[];
  /** The node of a VRF, on the policy's router. */
  readonly nodeOf?: (vrf: string) => number | undefined;
}

export const listsPrefix = (list: MatchList<PrefixEntry>, prefix: Prefix): boolean =>
  entryFor(list, prefix)?.permit ?? false;

/** Undefined where every such route is denied. */
export function specialise(policies: readonly RoutePolicy[], known: Known): Transfer | undefined {
  const transfer: RoutePolicy[] = [];
  for (const policy of policies) {
    const { narrowed, mayPermit, mayDeny, sets } = new Narrower(known).narrow(policy);
    if (!mayPermit) return undefined;
    if (mayDeny || sets) transfer.push(narrowed);
  }
  return transfer;
}

export const specialiseFor = (
  policies: readonly RoutePolicy[],
  prefix: Prefix,
  known?: Omit<Known, "lists">,
): Transfer | undefined =>
  specialise(policies, { lists: (list) => listsPrefix(list, prefix), types: known?.types, nodeOf: known?.nodeOf });

/** For a policy that matches on prefixes only. */
export const permitsPrefix = (policy: RoutePolicy, prefix: Prefix): boolean =>
  specialiseFor([policy], prefix) !== undefined;

/** Whether it accepts every route and changes each in the same way. */
export const isConstant = (transfer: Transfer): boolean =>
  transfer.every(({ clauses }) => clauses.length === 1 && clauses[0].matches.length === 0);

const policiesIn = (match: RouteMatch): RoutePolicy[] =>
  match.kind === "policy" ? [match.policy] : "matches" in match ? match.matches.flatMap(policiesIn) : [];

/** The clauses of the policies and of those that they call. */
function clausesOf(policies: readonly RoutePolicy[]): PolicyClause[] {
  const clauses: PolicyClause[] = [];
  const all = new Set(policies);
  for (const policy of all) {
    for (const clause of policy.clauses) {
      clauses.push(clause);
      for (const match of clause.matches) for (const called of policiesIn(match)) all.add(called);
    }
  }
  return clauses;
}

export const setsOf = (transfer: Transfer): RouteSet[] =>
  transfer.length === 0 ? [] : clausesOf(transfer).flatMap(({ sets }) => sets);

export const communitiesGivenBy = (sets: readonly RouteSet[]): Community[] =>
  sets.flatMap((set) => (set.kind === "community" ? set.communities : []));

const leavesOf = (match: RouteMatch): RouteMatch[] => ("matches" in match ? match.matches.flatMap(leavesOf) : [match]);

export const matchesOf = (policies: readonly RoutePolicy[]): RouteMatch[] =>
  clausesOf(policies).flatMap(({ matches }) => matches.flatMap(leavesOf));

export const conditionsOf = (transfer: Transfer): Condition[] =>
  transfer.length === 0 ? [] : matchesOf(transfer).filter((match) => match.kind === "route-exists");

interface Narrowed {
  readonly narrowed: RoutePolicy;
  readonly mayPermit: boolean;
  readonly mayDeny: boolean;
  /** Whether it may change the route. */
  readonly sets: boolean;
}

/** The verdicts with which a route may come to a clause, as bits. */
const DENY = 1;
const PERMIT = 2;

class Narrower {
  private called: Map<RoutePolicy, Narrowed> | undefined = undefined;

  constructor(private readonly known: Known) {}

  /** `isCalled`: what it sets before it denies a route still counts. */
  narrow(policy: RoutePolicy, isCalled = false): Narrowed {
    const { clauses } = policy;
    const arrivals = new Array<number>(clauses.length + 1).fill(0);
    /** By clause, the index of the first one kept from there on. */
    const renumbered: number[] = [];
    const kept: PolicyClause[] = [];
    let verdicts = 0;
    let changes = false;
    arrivals[0] = DENY;
    for (let i = 0; i < clauses.length; i++) {
      renumbered.push(kept.length);
      if (arrivals[i] === 0) continue;
      const { permit, next, line } = clauses[i];
      const matches = this.until(false, clauses[i].matches, line);
      if (matches === false || matches.length > 0) arrivals[i + 1] |= arrivals[i];
      if (matches === false) continue;
      const verdict = permit === undefined ? arrivals[i] : permit ? PERMIT : DENY;
      if (next === undefined) verdicts |= verdict;
      else arrivals[next] |= verdict;
      const sets = permit || next !== undefined || isCalled ? clauses[i].sets : [];
      const calls = matches.some((match) => this.changes(match));
      changes ||= calls || sets.length > 0;
      if (calls || sets.length > 0 || next !== i + 1 || permit !== undefined)
        kept.push({ permit, matches, sets, next, line });
    }
    renumbered.push(kept.length);
    verdicts |= arrivals[clauses.length];
    const mayPermit = (verdicts & PERMIT) > 0;
    const left =
      kept.length > 0 && kept.every(({ matches }) => matches.length === 0)
        ? [{ permit: mayPermit, matches: [], sets: kept.flatMap(({ sets }) => sets), line: kept[0].line }]
        : kept.map((clause) => (clause.next === undefined ? clause : { ...clause, next: renumbered[clause.next] }));
    return { narrowed: { ...policy, clauses: left }, mayPermit, mayDeny: (verdicts & DENY) > 0, sets: changes };
  }

  /**
   * Matches that are tried until one gives `stop`, without those known not to. It is `false` where one is known to,
   * unless a policy must be called first.
   */
  private until(stop: boolean, matches: readonly RouteMatch[], line: number): RouteMatch[] | false {
    const left: RouteMatch[] = [];
    for (const match of matches) {
      const answer = this.match(match);
      if (answer === stop)
        return left.some((one) => this.changes(one)) && [...left, { kind: stop ? "all" : "any", matches: [], line }];
      if (typeof answer !== "boolean") left.push(answer);
    }
    return left;
  }

  private match(match: RouteMatch): RouteMatch | Condition | boolean {
    const { lists, types, nodeOf } = this.known;
    switch (match.kind) {
      case "prefix":
        return lists ? match.lists.some(lists) : match;
      case "route-type": {
        const listed = types?.filter((type) => match.types.includes(type));
        return listed && (listed.length === 0 || listed.length === types?.length) ? listed.length > 0 : match;
      }
      case "route-exists":
        return nodeOf ? { ...match, node: nodeOf(match.vrf) } : match;
      case "policy": {
        this.called ??= new Map();
        const inner = memo(this.called, match.policy, () => this.narrow(match.policy, true));
        this.called.set(inner.narrowed, inner);
        return inner.sets || (inner.mayPermit && inner.mayDeny)
          ? { ...match, policy: inner.narrowed }
          : inner.mayPermit;
      }
      case "all":
      case "any":
      case "none": {
        const left = this.until(match.kind !== "all", match.matches, match.line);
        if (left === false) return match.kind === "any";
        return left.length > 0 ? { ...match, matches: left } : match.kind !== "any";
      }
      default:
        return match;
    }
  }

  private changes(match: RouteMatch): boolean {
    return this.called !== undefined && policiesIn(match).some((policy) => this.called?.get(policy)?.sets);
  }
}
