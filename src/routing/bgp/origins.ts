/** Which speakers may originate a prefix, and by what rules. */

import { type BgpAggregate, settingsFor } from "../../model/bgp.ts";
import { memo } from "../../model/collections.ts";
import type { Community } from "../../model/route-policy.ts";
import { ROUTE_TYPES, type RoutePolicy, type RouteSet, type RouteType } from "../../model/route-policy.ts";
import { evpnSpeakerOf, type Speaker } from "../../network/bgp-graph.ts";
import type { Network } from "../../network/network.ts";
import type { KnownPrefix } from "../../network/prefix-index.ts";
import { segmentOf } from "../../network/stretches.ts";
import type { Port } from "../../network/topology.ts";
import { siblingIn } from "../../network/vrf-nodes.ts";
import { type Family, familyOf } from "../../packets/address.ts";
import type { Prefix } from "../../packets/prefix.ts";
import { type Label, NONE, ORIGINS, sortedCommunities } from "../attributes.ts";
import { isSteady } from "../local-routes.ts";
import {
  ALL_TYPES,
  DYNAMIC_TYPES,
  dynamicTypesAt,
  localRoutesAt,
  type OriginRule,
  takes,
  takesAny,
} from "../origin-rule.ts";
import type { PlanOf, PrefixPlan } from "../plan.ts";
import type { Presence } from "../protocol-plan.ts";
import { UNREACHABLE } from "../route-source.ts";
import { permitsPrefix, specialise, specialiseFor, type Transfer } from "../transfer.ts";
import { exportsTable } from "./route.ts";
import { LEARNT_TYPES, type Senders } from "./session-policies.ts";

export interface BgpRule extends OriginRule {
  readonly origin: number;
  readonly metric?: number;
  readonly always?: boolean;
  readonly fresh?: boolean;
  readonly ownNextHop?: boolean;
}

export interface AggregateRule {
  /** What it takes from the attributes of its contributors. */
  readonly inherits: "nothing" | "common-path" | "as-set";
  /** Of its discard route. */
  readonly distance: number;
  readonly fromTable: boolean;
  readonly worstOrigin: boolean;
  readonly transfer: Transfer;
  readonly line: number;
  /** The more specific prefixes that the speaker may hold. */
  readonly contributors: readonly KnownPrefix[];
}

export interface BgpOrigin {
  readonly speaker: Speaker;
  readonly rules: readonly BgpRule[];
  readonly aggregate: AggregateRule | undefined;
  /** Whether a rule may take another dynamic protocol's route. */
  readonly takesDynamic: boolean;
  /** In EVPN: the route for a host behind one of the router's gateways (RFC 7432 §7.2). */
  readonly host?: { readonly port: Port; readonly communities: readonly Community[]; readonly label: Label };
}

export const transfersOf = ({ rules, aggregate }: BgpOrigin): Transfer =>
  [...rules, ...(aggregate ? [aggregate] : [])].flatMap(({ transfer }) => transfer);

export const setsMed = ({ kind }: RouteSet): boolean => kind.endsWith("metric");

export const OTHER_TYPES = ALL_TYPES.filter((type) => !(ROUTE_TYPES.bgp as readonly RouteType[]).includes(type));

const contributes = ({ contributors }: BgpAggregate, prefix: Prefix): boolean =>
  !contributors || permitsPrefix(contributors, prefix);

/** The speakers that have an aggregate which suppresses the prefix. */
export function suppressorsOf({ prefixes, bgp }: Network, known: KnownPrefix): Speaker[] {
  const suppresses = (aggregate: BgpAggregate) =>
    contributes(aggregate, known.prefix) &&
    (aggregate.summaryOnly || (aggregate.suppress !== undefined && permitsPrefix(aggregate.suppress, known.prefix)));
  return prefixes
    .covering(known.prefix)
    .flatMap((around) => (around === known ? [] : around.aggregates))
    .flatMap(({ node, aggregate }) => (suppresses(aggregate) && bgp.speakerAt[node.id]) || []);
}

export class OriginFinder {
  /** The speakers that may originate a route that they did not get from their own ports or static routes. */
  readonly takingDynamic: readonly Speaker[];
  /** For a speaker that exports from its table, each chain of export policies, and the types that it may pass. */
  private readonly exports = new Map<Speaker, { policies: readonly RoutePolicy[]; types: RouteType[] }[]>();

  constructor(
    private readonly network: Network,
    private readonly planOf: PlanOf,
  ) {
    const { speakers } = network.bgp;
    const passed = new Map<RoutePolicy | undefined, RouteType[]>();
    for (const speaker of speakers.filter(exportsTable)) {
      const chains = new Map(
        speaker.outgoing.map(({ sending: { exportPolicies } }) => [
          exportPolicies.length === 1 ? exportPolicies[0] : exportPolicies,
          exportPolicies,
        ]),
      );
      const passes = (policies: readonly RoutePolicy[]) =>
        OTHER_TYPES.filter((type) => specialise(policies, { types: [type] }));
      this.exports.set(
        speaker,
        [...chains.values()].map((policies) => ({
          policies,
          types: policies.length === 1 ? memo(passed, policies[0], () => passes(policies)) : passes(policies),
        })),
      );
    }
    this.takingDynamic = speakers.filter(
      (speaker) =>
        !speaker.plane &&
        [...speaker.process.redistributions, ...(this.exports.get(speaker) ?? [])].some(
          (rule) => takesAny(rule, DYNAMIC_TYPES) || (rule.types.length > 0 && speaker.node.vrf.imports?.length),
        ),
    );
  }

  find(known: KnownPrefix, presence: Presence): BgpOrigin[] {
    const nodes = [...presence.local.keys(), ...[...known.networks, ...known.aggregates].map(({ node }) => node.id)];
    const candidates = new Set([
      ...nodes.flatMap((node) => this.network.bgp.speakerAt[node] ?? []),
      ...this.takingDynamic,
    ]);
    const origins = [...candidates]
      .sort((a, b) => a.id - b.id)
      .flatMap((speaker) => this.origin(speaker, known, presence) ?? []);
    for (const { session } of known.announced ?? NONE) {
      const rule = { types: NONE, process: undefined, origin: ORIGINS.igp, always: true, transfer: NONE };
      if (!origins.some(({ speaker }) => speaker === session.from))
        origins.push({ speaker: session.from, rules: [rule], aggregate: undefined, takesDynamic: false });
    }
    return known.behind.length > 0
      ? [...origins, ...known.behind.flatMap((port) => this.hostOrigin(port, familyOf(known.prefix.address)) ?? [])]
      : origins;
  }

  senders(known: KnownPrefix, origins: readonly BgpOrigin[], { local }: Presence): Senders {
    const types = new Map<Speaker, RouteType[]>();
    for (const { speaker, rules } of origins) {
      if (!exportsTable(speaker)) continue;
      const { advertises } = speaker.process;
      const { distance } = settingsFor(speaker.process, familyOf(known.prefix.address));
      const always = local
        .get(speaker.node.id)
        ?.some((route) => isSteady(route) && route.distance < Math.min(distance.external, distance.internal));
      types.set(speaker, [
        ...rules.flatMap((rule) => rule.types),
        ...(always && advertises === "table" ? [] : LEARNT_TYPES),
      ]);
    }
    return { suppressing: suppressorsOf(this.network, known), types };
  }

  private origin(speaker: Speaker, known: KnownPrefix, presence: Presence): BgpOrigin | undefined {
    const { node, process } = speaker;
    const { prefix } = known;
    const local = localRoutesAt(presence, node.id);
    // A connected route that cannot fail hides every other.
    const hidden = local[0]?.type === "connected" && local[0].port?.links.length === 0;
    const learnt = hidden ? NONE : dynamicTypesAt(presence, node.id, "bgp");
    const nodeOf = (vrf: string) => siblingIn(this.network.nodes, node, vrf)?.id;
    const rules: BgpRule[] = [];
    const add = (policies: readonly RoutePolicy[], selector: Omit<BgpRule, "transfer" | "family">) => {
      const rule = { family: familyOf(prefix.address), ...selector };
      const finds = rule.always || takesAny(rule, learnt) || local.some((route) => takes(rule, route));
      const transfer = finds && specialiseFor(policies, prefix, { nodeOf });
      if (transfer) rules.push({ transfer, ...rule });
    };
    for (const { node: owner, network } of known.networks) {
      const { policies, always, fresh } = network;
      if (owner === node) add(policies, { types: OTHER_TYPES, process: undefined, origin: ORIGINS.igp, always, fresh });
    }
    for (const rule of process.redistributions) {
      const { policies, types, withoutConnected, metric, ownNextHop, origin = "incomplete" } = rule;
      if ((rule.family ?? 4) === familyOf(prefix.address) && (prefix.length > 0 || rule.includesDefault))
        add(policies, { types, process: rule.process, withoutConnected, origin: ORIGINS[origin], metric, ownNextHop });
    }
    const chains = this.exports.get(speaker);
    const exported = [...new Set(chains ? [...local.map(({ type }) => type), ...learnt] : NONE)].filter((type) =>
      chains?.some(({ policies, types }) => types.includes(type) && specialiseFor(policies, prefix, { types: [type] })),
    );
    if (exported.length > 0)
      add(NONE, { types: exported, process: undefined, withoutConnected: true, origin: ORIGINS.igp });

    const aggregate = this.aggregate(speaker, known);
    if (rules.length === 0 && !aggregate) return undefined;
    return { speaker, rules, aggregate, takesDynamic: rules.some((rule) => !rule.always && takesAny(rule, learnt)) };
  }

  private hostOrigin(port: Port, family: Family): BgpOrigin | undefined {
    const { node } = port;
    const segment = segmentOf(port);
    const speaker = evpnSpeakerOf(this.network.bgp, node);
    if (!segment?.evpn || !speaker) return undefined;
    const routed = segment.evpn.symmetric
      ? node.vrf.bgp?.overlays?.find(({ plane, imports }) => plane === "evpn" && imports.includes(family))
      : undefined;
    const communities = sortedCommunities([...segment.evpn.exportTargets, ...(routed?.exportTargets ?? [])]);
    const label = { rd: `vlan ${node.router} ${segment.vlan}`, node: node.id, vni: routed?.vni };
    return { speaker, rules: NONE, aggregate: undefined, takesDynamic: false, host: { port, communities, label } };
  }

  private aggregate(speaker: Speaker, { prefix, aggregates }: KnownPrefix): AggregateRule | undefined {
    const config = aggregates.find(({ node }) => node === speaker.node)?.aggregate;
    const transfer = config && specialiseFor(config.policies, prefix);
    if (!config || !transfer) return undefined;
    const { id } = speaker.node;
    const mayHold = (inner: PrefixPlan) =>
      inner.bgp?.holds[speaker.id] ||
      (config.fromTable && (inner.local.has(id) || dynamicTypesAt(inner, id).length > 0));
    const held = this.network.prefixes
      .inside(prefix)
      .filter((inner) => contributes(config, inner.prefix) && mayHold(this.planOf(inner)));
    // The speaker's own routes come first: they rest on the fewest links.
    const own = (inner: KnownPrefix) => Number(this.planOf(inner).bgp?.origins.some((one) => one.speaker === speaker));
    const contributors = held.sort((a, b) => own(b) - own(a));
    const { asSet, commonPath, advertiseOnly, fromTable = false, worstOrigin = asSet, line } = config;
    const distance = advertiseOnly
      ? UNREACHABLE
      : settingsFor(speaker.process, familyOf(prefix.address)).distance.local;
    const inherits = asSet ? "as-set" : commonPath ? "common-path" : "nothing";
    return contributors.length > 0
      ? { inherits, distance, fromTable, worstOrigin, transfer, line, contributors }
      : undefined;
  }
}
