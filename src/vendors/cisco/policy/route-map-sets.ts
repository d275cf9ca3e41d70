/** The `set` lines of a route map that the platforms share. */
import type { Community, CommunityKind, RouteSet } from "../../../model/route-policy.ts";
import type { Family } from "../../../packets/address.ts";
import { type Command, gap, irrelevant, undoable } from "../../commands/grammar.ts";
import { forFamily, parseDecimal, type Words } from "../../commands/words.ts";
import { EVPN, IPV6, MPLS, PBR } from "../base/unmodelled.ts";
import { readAsNumber, readCommunity, readExtendedCommunity, readLargeCommunity } from "./bgp-values.ts";
import { LIST_NAMES } from "./community-lists.ts";
import { meaningOf, type WithoutLine } from "./route-map-matches.ts";
import type { CiscoClause } from "./route-maps.ts";

/** A change that names a list or depends on where it is applied, or else one as the model has it. */
export type CiscoSet =
  | RouteSet
  | ({ readonly line: number } & (
      | { readonly kind: "delete-listed"; readonly name: string; readonly of: CommunityKind }
      | { readonly kind: "add-listed"; readonly name: string; readonly of: CommunityKind }
      | { readonly kind: "internal-metric-type" }
    ));

export type Change = WithoutLine<CiscoSet>;
export type SetReader = (words: Words) => Change | Change[];

/**
 * What a second line of one command does. `unknown`: it adds to the first on some releases. `ordered`: it replaces the
 * first, and its place among the clause's other lines matters.
 */
export type SetRepeat = "replaces" | "unknown" | "ordered";

export function editSet(words: Words, clause: CiscoClause, key: string, read: SetReader, repeat: SetRepeat): void {
  if (words.negated) {
    clause.sets.delete(key);
    words.skip();
    return;
  }
  const sets = [read(words)].flat().map((change): CiscoSet => ({ line: words.line, ...change }));
  words.end();
  const earlier = clause.sets.get(key);
  if (earlier && repeat === "unknown" && meaningOf(earlier) !== meaningOf(sets)) {
    words.approximate("setting communities or prepending twice in one clause");
  }
  clause.sets.delete(key);
  clause.sets.set(key, sets);
}

export const setCommand = (keywords: string, read: SetReader, repeat: SetRepeat = "replaces"): Command<CiscoClause> =>
  undoable(keywords, (words, clause) => {
    if (repeat === "ordered") words.entryOf("sets");
    else words.slot();
    editSet(words, clause, keywords, read, repeat);
  });

/** `+10` or `-10`. */
export const acceptSigned = (words: Words): number | undefined =>
  /^[+-]\d{1,10}$/.test(words.word) ? Number(words.take()) : undefined;

export function readMetric(words: Words): Change[] {
  const change = acceptSigned(words);
  const value = change ?? words.integer("a metric");
  if (parseDecimal(words.word) === undefined) return [{ kind: change === undefined ? "metric" : "add-metric", value }];
  if (change !== undefined) words.reject("a relative EIGRP metric");
  // Reliability, load and MTU play no part with the default K values. Other protocols take the first number.
  const [delay] = words.list(() => words.integer("an EIGRP metric"));
  return [
    { kind: "metric", value },
    { kind: "eigrp-metric", bandwidth: value, delay },
  ];
}

export function readLocalPreference(words: Words): Change {
  const change = acceptSigned(words);
  if (change !== undefined) return { kind: "add-local-preference", value: change };
  return { kind: "local-preference", value: words.integer("a local preference") };
}

export function readMetricType(words: Words): Change {
  const type = words.keyword("type-1", "type-2", "internal", "external");
  if (type === "internal") return { kind: "internal-metric-type" };
  return { kind: "metric-type", value: type === "type-1" ? 1 : 2 };
}

export const communitySet = (kind: CommunityKind, communities: readonly Community[], additive: boolean) =>
  ({ kind: "community", communities, additive, ...(kind !== "standard" && { replaces: [kind] }) }) as const;

/** Removes the communities that fit any of the members. */
export const deletion = (members: readonly (Community | { regex: string; of: CommunityKind })[], line: number) =>
  ({
    kind: "delete-community",
    list: { name: "", entries: members.map((member) => ({ all: [member], permit: true, line })) },
  }) as const;

/** Values, with `additive` or `delete` among them. */
export function readValues<Value>(words: Words, read: (words: Words) => Value) {
  const values: Value[] = [];
  let how: "additive" | "delete" | undefined;
  do {
    const keyword = /^(?:add|del)/.test(words.word) ? words.accept("additive", "delete") : undefined;
    if (keyword) how = keyword;
    else values.push(read(words));
  } while (!words.done);
  return { values, how };
}

export function readCommunities(words: Words, kind: "standard" | "large"): Change {
  if (words.acceptExact("none")) return communitySet(kind, [], false);
  const { values, how } = readValues<Community>(words, kind === "large" ? readLargeCommunity : readCommunity);
  return how === "delete" ? deletion(values, words.line) : communitySet(kind, values, how === "additive");
}

/** Unless they are added, route targets replace route targets alone, and likewise sites of origin. */
export function replacingType(type: "rt" | "soo", communities: readonly Community[], additive: boolean, line: number) {
  const addition = communitySet("extended", communities, true);
  return additive ? [addition] : [deletion([{ regex: `^${type}:`, of: "extended" }], line), addition];
}

function readExtendedCommunities(words: Words, type: "rt" | "soo"): Change[] {
  const { values, how } = readValues(words, () => readExtendedCommunity(words, type));
  if (how === "delete") return [deletion(values, words.line)];
  return replacingType(type, values, how === "additive", words.line);
}

function readListDeletion(words: Words, of: CommunityKind): Change {
  const name = words.reference(LIST_NAMES[of]);
  words.keyword("delete");
  return { kind: "delete-listed", name, of };
}

export function readPrepend(words: Words): Change {
  if (words.accept("last-as")) return { kind: "prepend-last", count: words.integer("a count", 1, 255) };
  if (words.accept("auto")) words.reject("prepending an AS that depends on the session");
  const asns = [readAsNumber(words)];
  while (/^\d/.test(words.word)) asns.push(readAsNumber(words));
  const count = words.accept("repeat") ? words.integer("a count", 1, 255) : 1;
  return { kind: "prepend", asns: Array.from({ length: count }, () => asns).flat() };
}

export function readNextHop(words: Words, family: Family): Change {
  const keyword = words.accept("self", "peer-address", "unchanged");
  if (keyword) return { kind: "next-hop-to", value: keyword === "peer-address" ? "peer" : keyword };
  const address = words.acceptAddress(family);
  if (address === undefined || !words.done) return words.reject("a next hop other than one address");
  return { kind: "next-hop", address };
}

function readOrigin(words: Words): Change {
  const value = words.keyword("igp", "egp", "incomplete");
  if (value === "egp" && !words.done) readAsNumber(words);
  return { kind: "origin", value };
}

function readDistance(words: Words): Change {
  const value = words.integer("a distance", 1, 255);
  return words.done ? { kind: "distance", value } : words.reject("a distance for each type of route");
}

/** What follows `set path-selection`, as the number of paths that add-path sends. */
export function readPathSelection(words: Words): number {
  const selection = words.accept("all", "backup", "best2") ?? words.reject("this selection of paths");
  if (selection === "backup") words.acceptInteger("a number of backup paths", 1, 1);
  const uses = words.done ? [] : words.list(() => words.keyword("advertise", "install", "multipath-protect"));
  if (!uses.includes("advertise")) return 1;
  return selection === "all" ? Number.POSITIVE_INFINITY : 2;
}

/** `lists` is for the commands that change communities and AS paths. */
export const setCommands = (lists: SetRepeat): Command<CiscoClause>[] => [
  setCommand("set local-preference", readLocalPreference),
  setCommand("set weight", (words) => ({ kind: "weight", value: words.integer("a weight") })),
  setCommand("set tag", (words) => ({ kind: "tag", value: words.identifier("a tag") })),
  setCommand("set metric", readMetric),
  setCommand("set metric-type", readMetricType),
  setCommand("set origin", readOrigin),
  setCommand("set distance", readDistance),
  setCommand("set ip next-hop", (words) => readNextHop(words, 4)),
  setCommand("set ipv6 next-hop, set ipv6 next-hop global", (words) =>
    forFamily(6, words, () => readNextHop(words, 6)),
  ),
  // Which of its two addresses stands for a neighbour changes no path.
  irrelevant("set ipv6 next-hop prefer-global"),
  setCommand("set as-path prepend", readPrepend, lists),
  setCommand("set community", (words) => readCommunities(words, "standard"), lists),
  setCommand("set large-community", (words) => readCommunities(words, "large"), lists),
  setCommand("set extcommunity rt", (words) => readExtendedCommunities(words, "rt"), lists),
  setCommand("set extcommunity soo", (words) => readExtendedCommunities(words, "soo"), lists),
  setCommand("set extcommunity none", () => communitySet("extended", [], false), lists),
  setCommand("set comm-list", (words) => readListDeletion(words, "standard"), lists),
  setCommand("set extcomm-list, set extended-comm-list", (words) => readListDeletion(words, "extended"), lists),
  setCommand("set large-comm-list, set largecomm-list", (words) => readListDeletion(words, "large"), lists),
  gap("set extcommunity", "this type of extended community"),
  gap("set as-path", "this change to an AS path"),
  gap("set level", "choosing the level or area of a redistributed route"),
  gap("set evpn, set extcommunity evpn", EVPN),
  gap("set interface, set default, set ip, set vrf, set global, set nexthop-group, set table", PBR),
  gap("set ipv6", IPV6),
  gap("set mpls-label, set label-index, set segment-index", MPLS),
  gap("set", "this kind of change to a route"),
  // A link bandwidth weighs the paths that share the load, and adds or removes none.
  irrelevant(`set dampening, set traffic-index, set atomic-aggregate, set aggregator, set src,
    set extcommunity bandwidth, set extcommunity lbw`),
];
