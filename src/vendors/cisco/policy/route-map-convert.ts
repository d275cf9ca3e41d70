/** A route map's clauses, with their jumps and calls, as a policy's. */
import type { PolicyClause, RoutePolicy, RouteSet } from "../../../model/route-policy.ts";
import { notModelled } from "../../commands/words.ts";
import type { CiscoConfig, Named } from "../config.ts";
import { ClauseList, type Label } from "./clause-list.ts";
import { attributesRead, checkSet, type PolicyContext } from "./context.ts";
import { convertMatches } from "./match-convert.ts";
import { addressKey } from "./route-map-matches.ts";
import { type CiscoSet, communitySet } from "./route-map-sets.ts";
import type { CiscoClause } from "./route-maps.ts";
import type { PolicyLanguage, RouteMapTraits } from "./traits.ts";

interface MapContext extends PolicyContext {
  readonly maps: RouteMapTraits;
}

function convertSet(set: CiscoSet, { lists, remarks, source, maps }: MapContext): RouteSet {
  const { line } = set;
  if (set.kind === "delete-listed")
    return { kind: "delete-community", list: lists.deletions(set.of, set, maps.deletesEachMember), line };
  if (set.kind === "internal-metric-type") {
    return source === "session" ? { kind: "igp-metric", value: 0, line } : { kind: "metric-type", value: 1, line };
  }
  if (set.kind !== "add-listed") return set;
  const { entries } = lists.communities(set.of, set);
  if (entries.some((entry) => !entry.permit || "regex" in entry)) {
    remarks.gap(line, notModelled("setting communities from a list that denies or has patterns"));
  }
  const members = entries.flatMap((entry) => (entry.permit && "all" in entry ? entry.all : []));
  const communities = members.filter((member) => typeof member !== "object");
  return { ...communitySet(set.of, communities, true), line };
}

/** `set ip next-hop` is for IPv4 routes, and `set ipv6 next-hop` for IPv6 ones. */
function appliesToFamily(key: string, [set]: readonly CiscoSet[], { family, source, remarks }: MapContext): boolean {
  if (!set || !key.startsWith(family === 4 ? "set ipv6 " : "set ip ")) return true;
  // It has no address, and so serves routes of both families, as it must for EVPN's.
  if (family === 6 && set.kind === "next-hop-to" && set.value === "unchanged") return true;
  if (family === 4 && source === "session") {
    remarks.doubt(set.line, { onEdit: "setting the IPv6 next hop of an IPv4 route is not modelled" });
  }
  return false;
}

function convertSets(clause: CiscoClause, context: MapContext): RouteSet[] {
  const applying = [...clause.sets].flatMap(([key, sets]) => (appliesToFamily(key, sets, context) ? sets : []));
  const sets = applying.map((set) => convertSet(set, context));
  for (const set of sets) checkSet(set, context);
  const removes = ({ kind }: RouteSet) => Number(kind === "delete-community" || kind === "exclude-as");
  return context.maps.setsInWrittenOrder ? sets : sets.sort((a, b) => removes(b) - removes(a));
}

const PATH = ["as-path", "path-length"];
/** The attributes that a change affects, where its kind does not name them. */
const WRITTEN: Partial<Record<RouteSet["kind"], readonly string[]>> = {
  "add-metric": ["metric"],
  "igp-metric": ["metric"],
  "add-local-preference": ["local-preference"],
  "delete-community": ["community"],
  "next-hop-to": ["next-hop"],
  prepend: PATH,
  "prepend-last": PATH,
  "exclude-as": PATH,
};

function attributesWritten({ matches, sets }: PolicyClause): string[] {
  const called = matches
    .flatMap((match) => (match.kind === "none" ? match.matches : [match]))
    .flatMap((match) => (match.kind === "policy" ? match.policy.clauses : []));
  return [...sets.flatMap(({ kind }) => WRITTEN[kind] ?? kind), ...called.flatMap(attributesWritten)];
}

/** Reports the matches whose answer depends on whether they see what an earlier clause has set. */
function checkLaterMatches(clauses: readonly PolicyClause[], { remarks }: PolicyContext): void {
  const written = new Set<string>();
  for (const clause of clauses) {
    for (const match of written.size > 0 ? clause.matches : []) {
      if (!attributesRead(match).some((attribute) => written.has(attribute))) continue;
      remarks.gap(match.line, notModelled("matching an attribute that an earlier clause has changed"));
    }
    const lasting = clause.next === undefined ? { ...clause, sets: [] } : clause;
    for (const attribute of attributesWritten(lasting)) written.add(attribute);
  }
}

/** The index, among the rising sequence `numbers`, of the clause that the one at `index` continues to. */
function targetOf(clause: CiscoClause, index: number, numbers: readonly number[], context: MapContext) {
  if (!clause.continues) return undefined;
  const { maps, remarks, source } = context;
  const { target, line } = clause.continues;
  const report = (feature: string) => void remarks.gap(line, notModelled(feature));
  if (!clause.permit) return maps.continueAfterDeny === "unknown" ? report("continuing after a denial") : undefined;
  if (source !== "session" && !maps.continuesAnywhere) report("`continue` outside a BGP session");
  if (target === undefined) return index + 1 < numbers.length ? index + 1 : undefined;
  if (target <= numbers[index]) return report("continuing to an earlier clause");
  let found = index + 1;
  while (numbers[found] < target) found++;
  if (numbers[found] !== target && maps.missingTarget !== "next-higher") {
    return maps.missingTarget === "unknown" ? report("continuing to a clause that does not exist") : undefined;
  }
  return found < numbers.length ? found : undefined;
}

function compile({ name }: Named, context: MapContext) {
  const { maps, config, expansion } = context;
  const callee = (reference: Named): RoutePolicy => {
    const line = config.routeMaps.get(reference.name)?.line;
    if (line !== undefined) return { name: reference.name, line, ...expansion.call(() => compile(reference, context)) };
    return { ...reference, clauses: [{ permit: true, matches: [], sets: [], line: reference.line }] };
  };
  const written = config.routeMaps.get(name)?.clauses ?? new Map<number, CiscoClause>();
  expansion.spend(written.size);
  const numbers = Array.from(written.keys()).sort((a, b) => a - b);
  const labels = numbers.map((): Label => ({}));
  labels.push({});
  const list = new ClauseList();
  let continuesAt: number | undefined;
  for (let index = 0; index < numbers.length; index++) {
    const clause = written.get(numbers[index]) as CiscoClause;
    list.place(labels[index]);
    const { permit, line, calls } = clause;
    const byPrefixList =
      clause.matches.size > 1 && clause.matches.get(addressKey("prefix", "prefix-list", context.family));
    if (byPrefixList && clause.matches.has(addressKey("prefix", "acl", context.family)) && !maps.mixesAddressLists) {
      context.remarks.gap(byPrefixList.line, "the router refuses an ACL and a prefix list in one clause");
    }
    // A match that is not modelled is taken the way that lets routes through, so that it hides no other change.
    if (!permit && clause.hasUnmodelledMatch) continue;
    const converted = {
      permit,
      matches: clause.matches.size > 0 ? convertMatches(clause, context, callee) : [],
      sets: clause.sets.size > 0 ? convertSets(clause, context) : [],
      line,
    };
    const target = targetOf(clause, index, numbers, context);
    const next = target === undefined ? undefined : labels[target];
    if (next) continuesAt = line;
    if (!permit || !calls) {
      list.add(converted, next);
      continue;
    }
    const call: Label = {};
    list.add(converted, call);
    list.jump(labels[index + 1], line);
    list.place(call);
    const matches = [{ kind: "policy", policy: callee(calls), line: calls.line } as const];
    list.add({ permit, matches, sets: [], line: calls.line }, next);
    list.add({ permit: false, matches: [], sets: [], line: calls.line });
  }
  list.place(labels[numbers.length]);
  if (continuesAt !== undefined && maps.afterContinue === "denied") {
    list.add({ permit: false, matches: [], sets: [], line: continuesAt });
  }
  const clauses = list.finish();
  if (maps.laterMatchesSee === "unknown" && clauses.length > 1) checkLaterMatches(clauses, context);
  return continuesAt !== undefined && maps.laterMatchesSee === "original"
    ? { clauses, matchesOriginal: true }
    : { clauses };
}

function advertisedPaths(config: CiscoConfig, name: string): number | undefined {
  const [clause, ...others] = config.routeMaps.get(name)?.clauses.values() ?? [];
  const forAll = clause?.permit && others.length === 0 && clause.matches.size === 0 && !clause.hasUnmodelledMatch;
  return forAll ? (clause.advertisedPaths ?? 1) : undefined;
}

export const routeMaps = (maps: RouteMapTraits): PolicyLanguage => ({
  lineOf: (config, name) => config.routeMaps.get(name)?.line,
  compile: (reference, context) => compile(reference, { maps, ...context }),
  advertisedPaths,
});
