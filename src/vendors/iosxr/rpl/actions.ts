/** The statements that change a route. */
import { NO_ADVERTISE, NO_EXPORT, NO_EXPORT_SUBCONFED, type RouteSet } from "../../../model/route-policy.ts";
import { MPLS } from "../../cisco/base/unmodelled.ts";
import { INTERNET, readAsNumber } from "../../cisco/policy/bgp-values.ts";
import type { WithoutLine } from "../../cisco/policy/route-map-matches.ts";
import {
  acceptSigned,
  communitySet,
  deletion,
  readPathSelection,
  replacingType,
} from "../../cisco/policy/route-map-sets.ts";
import { MAX_UINT32, type Words } from "../../commands/words.ts";
import { ANY_MEMBER, acceptCommunityKind, type CommunitySetKind, type Names, readSet } from "./members.ts";

type Change = WithoutLine<RouteSet>;

/** `delete community all` leaves these. */
const WELL_KNOWN = [INTERNET, NO_EXPORT, NO_ADVERTISE, NO_EXPORT_SUBCONFED];

function setCommunities(words: Words, kind: CommunitySetKind, names: Names): Change[] {
  const members = readSet(words, kind, names).members.map(({ value }) => value);
  const communities = members.filter((member) => typeof member !== "object");
  if (communities.length < members.length) words.expected("a set without wildcards or patterns");
  const additive = words.accept("additive") !== undefined;
  if (kind === "rt-set" || kind === "soo-set") {
    return replacingType(kind === "rt-set" ? "rt" : "soo", communities, additive, words.line);
  }
  return [communitySet(ANY_MEMBER[kind].of, communities, additive)];
}

function deleteCommunities(words: Words, names: Names): Change {
  const { line } = words;
  const kind = acceptCommunityKind(words) ?? words.reject("deleting this attribute");
  const how = words.keyword("all", "in", "not");
  if (how === "not") words.keyword("in");
  const wellKnown = kind === "community-set" ? WELL_KNOWN.map((value) => ({ value, line })) : [];
  const { name, members } = how === "all" ? { name: "", members: wellKnown } : readSet(words, kind, names);
  const listed = members.map(({ value, line }) => ({ all: [value], permit: how === "in", line }));
  const others = how === "in" ? [] : deletion([ANY_MEMBER[kind]], line).list.entries;
  return { kind: "delete-community", list: { name, entries: [...listed, ...others] } };
}

/** `+10`, `+ 10` or `- 10`. */
function acceptChange(words: Words): number | undefined {
  const sign = words.accept("+", "-");
  return sign ? Number(`${sign}${words.integer("a number")}`) : acceptSigned(words);
}

function readMed(words: Words): Change {
  const change = acceptChange(words);
  if (change !== undefined) return { kind: "add-metric", value: change };
  if (words.accept("igp-cost")) return { kind: "igp-metric", value: 0 };
  return { kind: "metric", value: words.accept("max-reachable") ? MAX_UINT32 : words.integer("a metric") };
}

function readNextHop(words: Words): Change {
  const keyword = words.accept("self", "peer-address", "unchanged", "discard");
  if (keyword) return { kind: "next-hop-to", value: keyword === "peer-address" ? "peer" : keyword };
  return {
    kind: "next-hop",
    address: words.acceptAddress(words.family) ?? words.reject("a next hop other than an address"),
  };
}

function readEigrpMetric(words: Words): Change {
  const [bandwidth, delay] = words.list(() => words.integer("an EIGRP metric"));
  return { kind: "eigrp-metric", bandwidth, delay: delay ?? words.expected("five numbers") };
}

const metric = (words: Words): Change => ({ kind: "metric", value: words.integer("a metric") });
const tag = (words: Words): Change => ({ kind: "tag", value: words.integer("a tag") });

/** These pass the route, as every change does, and make no other difference to converged forwarding. */
const HARMLESS = /^(?:dampening|traffic-index|qos-group|spf-priority|ip-precedence|extcommunity bandwidth)\b/;

const SETTERS: Readonly<Record<string, (words: Words) => Change>> = {
  "local-preference": (words) => {
    const change = acceptChange(words);
    if (change !== undefined) return { kind: "add-local-preference", value: change };
    return { kind: "local-preference", value: words.integer("a local preference") };
  },
  med: readMed,
  weight: (words) => ({ kind: "weight", value: words.integer("a weight", 0, 65535) }),
  origin: (words) => ({ kind: "origin", value: words.keyword("igp", "egp", "incomplete") }),
  "next-hop": readNextHop,
  "administrative-distance": (words) => ({ kind: "distance", value: words.integer("a distance", 1, 255) }),
  tag,
  "rip-tag": tag,
  "ospf-metric": metric,
  "isis-metric": metric,
  "rip-metric": metric,
  "eigrp-metric": readEigrpMetric,
  "metric-type": (words) => {
    const type = words.keyword("type-1", "type-2", "internal", "external");
    return { kind: "metric-type", value: type === "type-1" || type === "internal" ? 1 : 2 };
  },
  label: (words) => words.reject(MPLS),
  "label-index": (words) => words.reject(MPLS),
  "label-mode": (words) => words.reject(MPLS),
};

function readChanges(words: Words, names: Names): Change[] {
  const verb = words.accept("set", "delete", "prepend") ?? words.reject("this change to a route");
  if (verb === "delete") return [deleteCommunities(words, names)];
  if (verb === "prepend") {
    words.keyword("as-path");
    if (words.accept("own-as")) words.reject("prepending an AS that depends on the session");
    const asn = words.accept("most-recent") ? undefined : readAsNumber(words);
    const count = words.acceptInteger("a count", 1, 255) ?? 1;
    return [asn === undefined ? { kind: "prepend-last", count } : { kind: "prepend", asns: Array(count).fill(asn) }];
  }
  if (HARMLESS.test(words.text.slice(words.offset))) {
    words.rest();
    return [];
  }
  if (words.acceptExact("path-selection")) {
    readPathSelection(words);
    return [];
  }
  const kind = acceptCommunityKind(words);
  if (kind) return setCommunities(words, kind, names);
  return [SETTERS[words.accept(...Object.keys(SETTERS)) ?? words.reject("this change to a route")](words)];
}

export const readAction = (words: Words, names: Names): RouteSet[] =>
  readChanges(words, names).map((change) => ({ line: words.line, ...change }));
