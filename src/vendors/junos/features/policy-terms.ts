import type { MatchList, PrefixEntry, RouteMatch } from "../../../model/route-policy.ts";
import { familyOf } from "../../../packets/address.ts";
import type { Node } from "../syntax/tree.ts";
import { type Actions, readActions } from "./policy-actions.ts";
import { readConditions } from "./policy-conditions.ts";
import { onPlaneSession, type TermSetting } from "./policy-use.ts";
import { longestMatchList, readRouteFilters } from "./route-filters.ts";

/** One way through a term. A route takes the first that it matches. */
export interface Branch extends Actions {
  readonly matches: readonly RouteMatch[];
  readonly line: number;
}

/** Prefixes, with the node whose actions they get. */
type Selection = readonly [lists: readonly MatchList<PrefixEntry>[], actions: Node | undefined];

const MAX_OWN_ACTIONS = 1024;

/**
 * A term's prefixes are alternatives. A filter with actions of its own gets those in place of the term's, so it comes
 * first. Undefined where the term names no prefixes.
 */
function selectionsOf({ remarks, lists, use }: TermSetting, term: Node, walkup: boolean): Selection[] | undefined {
  const from = term.get("from");
  const [plain, filtered, shared, own] = ["prefix-list", "prefix-list-filter", "route-filter-list", "route-filter"].map(
    (keyword) => from?.all(keyword) ?? [],
  );
  if (plain.length + filtered.length + shared.length + own.length === 0) return undefined;
  if (use.plane === "evpn" && onPlaneSession(use))
    remarks.unmodelled([...plain, ...filtered, ...shared, ...own][0], "matching EVPN's routes by prefix");
  const selections: Selection[] = [];
  const general = plain.flatMap((node) => lists.prefixList(node, node.value, "exact") ?? []);

  const inLists = shared.flatMap((node) => lists.definition(node, "route-filter-list", node.value)?.all("") ?? []);
  const filters = readRouteFilters([...own, ...inLists], remarks);
  const name = term.value;
  for (const filter of filters.filter(({ node }) => node.children.length > 0)) {
    if (selections.length >= MAX_OWN_ACTIONS) remarks.gap(filter.node, "the term has too many filters with actions");
    else
      selections.push([[{ name, entries: longestMatchList(filters, (one) => one === filter, walkup) }], filter.node]);
  }
  general.push({ name, entries: longestMatchList(filters, ({ node }) => node.children.length === 0, walkup) });

  for (const node of filtered) {
    const list = lists.prefixList(node, node.words[0], node.words[1] ?? "");
    if (list && node.children.length > 0) selections.push([[list], node]);
    else if (list) general.push(list);
  }
  // Even an action that does not matter here takes the place of the term's.
  for (const [, node] of selections) for (const action of node?.children ?? []) remarks.reads(action);
  selections.push([general, term.get("then")]);
  const mayMatch = ({ entries }: MatchList<PrefixEntry>) =>
    entries.some(({ pattern }) => !use.family || familyOf(pattern.address) === use.family);
  return selections.map(([found, actions]): Selection => [found.filter(mayMatch), actions]);
}

/** `call` gives the match for a chain of subroutines. It comes last, as what they set stays even if it fails. */
export function readTerm(
  setting: TermSetting,
  term: Node,
  walkup: boolean,
  call: (chain: Node[]) => RouteMatch | undefined,
): Branch[] {
  const conditions = readConditions(setting, term);
  if (!conditions) return [];
  const chain = term.get("from")?.all("policy") ?? [];
  const subroutine = chain.length > 0 ? call(chain) : undefined;
  if (chain.length > 0 && !subroutine) return [];
  const matches = subroutine ? [...conditions, subroutine] : conditions;
  const line = term.keyword === "term" ? term.line : (term.get("from") ?? term.get("then") ?? term).line;
  const selections = selectionsOf(setting, term, walkup);
  if (!selections) return [{ line, matches, ...readActions(setting, term.get("then")) }];
  return selections
    .filter(([lists]) => lists.length > 0)
    .map(([lists, actions]) => ({
      line: actions?.keyword === "then" ? line : (actions?.line ?? line),
      matches: [{ kind: "prefix", lists, line: term.get("from")?.line ?? line }, ...matches],
      ...readActions(setting, actions),
    }));
}
