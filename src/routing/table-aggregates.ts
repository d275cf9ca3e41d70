/** Routes that exist while the routing table has a more specific one: Junos's `aggregate` and `generate`. */

import { groupBy } from "../model/collections.ts";
import type { TableAggregate } from "../model/device.ts";
import { ROUTE_TYPES, type RouteType } from "../model/route-policy.ts";
import type { Network } from "../network/network.ts";
import type { KnownPrefix } from "../network/prefix-index.ts";
import type { Node } from "../network/topology.ts";
import { siblingIn } from "../network/vrf-nodes.ts";
import { coversPrefix, type Prefix, prefixKey } from "../packets/prefix.ts";
import { type AsPath, asesOf, commonPath, formatPath, prepend, prependAll } from "./as-path.ts";
import { ORIGINS, type RouteFacts, routeFacts, sortedCommunities } from "./attributes.ts";
import { prefixesOf, supportCondition } from "./conditions.ts";
import { DISCARDED, type HopList } from "./hops.ts";
import { LocalProtocol } from "./local-protocol.ts";
import { isSteady } from "./local-routes.ts";
import { meaningOf } from "./meaning.ts";
import { dynamicTypesAt } from "./origin-rule.ts";
import type { PlanOf } from "./plan.ts";
import type { ProtocolPlanner } from "./protocol-plan.ts";
import { type Context, UNREACHABLE } from "./route-source.ts";
import type { Support } from "./support.ts";
import { type Condition, conditionsOf, specialiseFor, type Transfer } from "./transfer.ts";

/** What an aggregate asks of a contributor. */
interface Test {
  readonly transfer: Transfer;
  readonly needsNextHop: boolean;
}

interface Part extends Test {
  readonly known: KnownPrefix;
  /** Those of the node's more specific aggregates. A route contributes only to the most specific one that takes it. */
  readonly rivals: readonly Test[];
  /** Whether its route may add to the aggregate's AS path, or worsen its origin. */
  readonly addsPath: boolean;
}

interface Rule {
  readonly config: TableAggregate;
  /** The more specific prefixes that the node may have a route for, and that the policies may pass. */
  readonly parts: readonly Part[];
}

const WITH_PATH: readonly RouteType[] = [...ROUTE_TYPES.bgp, "table-aggregate"];

const takesAll = ({ transfer, needsNextHop }: Test): boolean => transfer.length === 0 && !needsNextHop;

const conditionsOfPart = (part: Part): Condition[] =>
  conditionsOf([part, ...part.rivals].flatMap(({ transfer }) => transfer));

/** RFC 4271 §9.2.2.2: what all the paths start with, and then a set of their other ASes. */
function aggregatePath({ path }: TableAggregate, paths: readonly (AsPath | undefined)[]): AsPath | undefined {
  if (path) return path === "brief" ? commonPath(paths) : prependAll(path, undefined);
  if (new Set(paths.map(formatPath)).size <= 1) return paths[0];
  const common = asesOf(commonPath(paths));
  const others = [...new Set(paths.flatMap(asesOf))].filter((asn) => !common.includes(asn)).sort((a, b) => a - b);
  return prependAll(common, others.length > 0 ? prepend(others, undefined) : undefined);
}

export function aggregatePlanner({ nodes, prefixes }: Network, planOf: PlanOf): ProtocolPlanner | undefined {
  const all = nodes.flatMap((node) => node.vrf.aggregates?.map((config) => ({ node, config })) ?? []);
  if (all.length === 0) return undefined;
  const byPrefix = groupBy(all, ({ config }) => prefixKey(config.prefix));

  function partsOf(node: Node, config: TableAggregate): Part[] {
    const nodeOf = (vrf: string) => siblingIn(nodes, node, vrf)?.id;
    const isInside = (inner: Prefix, outer: Prefix) => inner.length > outer.length && coversPrefix(outer, inner);
    const nested = node.vrf.aggregates?.filter(({ prefix }) => isInside(prefix, config.prefix)) ?? [];
    const testOf = ({ policies, forwards }: TableAggregate, prefix: Prefix): Test | undefined => {
      const transfer = specialiseFor(policies, prefix, { nodeOf });
      return transfer && { transfer, needsNextHop: forwards };
    };
    const inherits = !config.forwards && !(Array.isArray(config.path) && config.origin);
    const parts = prefixes.inside(config.prefix).flatMap((known): Part | [] => {
      const plan = planOf(known);
      const learnt = dynamicTypesAt(plan, node.id);
      const test = (plan.local.has(node.id) || learnt.length > 0) && testOf(config, known.prefix);
      if (!test) return [];
      const rivals = nested.flatMap((one) => (isInside(known.prefix, one.prefix) && testOf(one, known.prefix)) || []);
      const addsPath = inherits && learnt.some((type) => WITH_PATH.includes(type));
      return rivals.some(takesAll) ? [] : { known, rivals, addsPath, ...test };
    });
    // One that is always there stands for all that add nothing to the path.
    const steady = parts.find(
      (part) =>
        takesAll(part) &&
        part.rivals.length === 0 &&
        !part.addsPath &&
        planOf(part.known).local.get(node.id)?.some(isSteady),
    );
    return steady ? [steady, ...parts.filter(({ addsPath }) => addsPath)] : parts;
  }

  return {
    takesDynamic: false,
    plan({ prefix }) {
      const rules = new Map<number, Rule>();
      for (const { node, config } of byPrefix.get(prefixKey(prefix)) ?? []) {
        const parts = partsOf(node, config);
        if (parts.length > 0 && config.distance < UNREACHABLE) rules.set(node.id, { config, parts });
      }
      if (rules.size === 0) return undefined;
      const floor = Uint8Array.from(nodes, ({ id }) => rules.get(id)?.config.distance ?? UNREACHABLE);
      const parts = [...rules.values()].flatMap((rule) => rule.parts);
      const asked = prefixesOf(parts.flatMap(conditionsOfPart), prefixes);
      const contributors = [...new Set(parts.map(({ known }) => known))];
      return {
        name: "aggregates",
        types: ["table-aggregate"],
        floor,
        readers: [],
        oneStableState: true,
        contributors: [...contributors, ...asked],
        crossesVrfs: contributors.some((known) => planOf(known).crossesVrfs),
        start: (context) => new AggregateRoutes(context, floor, rules),
        describe: ({ prefix: describe, depth }) =>
          [
            ...[...rules].map(([node, { config, parts }]) => {
              const inner = parts.map(({ known, ...rest }) => `${describe(known, depth)} ${meaningOf(rest)}`);
              return `${node} ${meaningOf({ ...config, policies: undefined })} ${inner}`;
            }),
            ...asked.map((known) => describe(known, depth - 1)),
          ].join("\n"),
      };
    },
  };
}

class AggregateRoutes extends LocalProtocol {
  constructor(
    private readonly context: Context,
    floor: Uint8Array,
    private readonly rules: ReadonlyMap<number, Rule>,
  ) {
    super(floor);
  }

  distance(node: number): number {
    return this.primary(node) ? this.floor[node] : UNREACHABLE;
  }

  forward(node: number, hops: HopList, ties: boolean): void {
    const primary = this.primary(node);
    if (primary && this.rules.get(node)?.config.forwards)
      this.context.contributor(primary.known).forward(node, hops, ties);
    else if (primary) hops.push(DISCARDED);
  }

  facts(node: number): RouteFacts {
    const { config, parts } = this.rules.get(node) as Rule;
    const { metric, tag, communities, origin, line } = config;
    const routes = parts.some(({ addsPath }) => addsPath)
      ? parts.flatMap((part) => this.contribution(node, part) ?? [])
      : [];
    const origins = routes.flatMap((route) => (WITH_PATH.includes(route.type) ? route.origin : []));
    return routeFacts("table-aggregate", {
      metric,
      tag,
      origin: origin ? ORIGINS[origin] : origins.reduce((a, b) => Math.max(a, b), ORIGINS.igp),
      path: aggregatePath(
        config,
        routes.map(({ path }) => path),
      ),
      communities: sortedCommunities(communities),
      line,
    });
  }

  /** Of the contributors without a path, a discarding aggregate needs only one. */
  support(node: number, support: Support): void {
    const rule = this.rules.get(node);
    let found = false;
    for (const part of rule?.parts ?? []) {
      if (found && !part.addsPath) continue;
      this.context.contributor(part.known).supportInstalled(node, support);
      for (const condition of conditionsOfPart(part)) supportCondition(this.context, condition, support);
      found ||= !rule?.config.forwards && !part.addsPath && this.contribution(node, part) !== undefined;
    }
  }

  /** A generated route follows the contributor of the lowest distance, then of the lowest prefix. */
  private primary(node: number): Part | undefined {
    const rule = this.rules.get(node);
    const counts = (part: Part) => this.contribution(node, part);
    if (!rule?.config.forwards) return rule?.parts.find(counts);
    const distance = ({ known }: Part) => this.context.contributor(known).select(node)?.distance(node) ?? UNREACHABLE;
    return rule.parts.filter(counts).sort((a, b) => distance(a) - distance(b))[0];
  }

  /** The part's route, if it contributes. */
  private contribution(node: number, part: Part): RouteFacts | undefined {
    const route = this.context.contributor(part.known).installed(node);
    if (!route) return undefined;
    const passes = ({ transfer, needsNextHop }: Test) =>
      (!needsNextHop || route.nextHop !== undefined) && this.context.policies.apply(transfer, { ...route });
    return passes(part) && !part.rivals.some(passes) ? route : undefined;
  }
}
