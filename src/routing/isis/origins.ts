/** The ways in which one prefix may enter a level at a router, other than from another router's advertisement. */
import { memo } from "../../model/collections.ts";
import { type IsisLevel, type IsisRedistribution, type IsisSummary, isisOn, type Level } from "../../model/isis.ts";
import type { RoutePolicy } from "../../model/route-policy.ts";
import { circuitOf } from "../../network/isis-adjacency.ts";
import type { IsisRouter } from "../../network/isis-graph.ts";
import type { KnownPrefix } from "../../network/prefix-index.ts";
import type { Port } from "../../network/topology.ts";
import { coversPrefix, type Prefix } from "../../packets/prefix.ts";
import type { RouteFacts } from "../attributes.ts";
import { ALL_TYPES, dynamicTypesAt, localRoutesAt, type OriginRule, takes, takesAny } from "../origin-rule.ts";
import type { Presence } from "../protocol-plan.ts";
import { type Condition, conditionsOf, setsOf, type Transfer } from "../transfer.ts";
import { EXTERNAL, EXTERNAL_METRIC, INTERNAL, LEAKED, marksSent, otherLevel } from "./preference.ts";

export interface ExternalRule extends OriginRule {
  readonly metric: number | undefined;
  readonly marks: number;
  readonly tag: number | undefined;
  readonly includesOwnSubnets?: boolean;
}

/** A more specific prefix, and the origins in its plan that a summary hides. */
export interface SummaryPart {
  readonly known: KnownPrefix;
  readonly origins: readonly number[];
}

type Way =
  /** `from` is the level that the port is in. */
  | { kind: "subnet"; port: Port; from: Level; metric: number; tag: number; transfer: Transfer }
  | { kind: "redistributed"; rules: readonly ExternalRule[]; takesDynamic: boolean }
  | { kind: "default"; metric: number; transfer: Transfer }
  | { kind: "summary"; summary: IsisSummary; parts: readonly SummaryPart[] }
  /** The router's route from the other level. With `yieldsTo`, only while no such route displaces it in the table. */
  | { kind: "relayed"; internal?: Transfer; external?: Transfer; yieldsTo?: "local" | "dynamic" }
  | { kind: "attached" };

export type Origin = Readonly<Way> & {
  readonly router: IsisRouter;
  readonly level: Level;
  /** A summary stands for it, so no other router hears of it. */
  readonly hidden: boolean;
  /** Each set of marks that it may send. */
  readonly marks: readonly number[];
  /** Whether a failure may bring it about or make it better. */
  readonly mayImprove: boolean;
  readonly conditions: readonly Condition[];
};

/** Narrows a router's policies to the prefix. */
export type Narrow = (router: IsisRouter, policies: readonly RoutePolicy[] | undefined) => Transfer | undefined;

export const isSummarised = ({ summaries }: IsisLevel, prefix: Prefix): boolean =>
  summaries.some((summary) => summary.prefix.length < prefix.length && coversPrefix(summary.prefix, prefix));

/** RFC 5302 §3.1: what comes down from level 2 is marked, so that it never goes back up. */
export const marksRelayed = (router: IsisRouter, into: Level, marks: number): number =>
  marksSent(router, into, into === 1 ? marks | LEAKED : marks);

/** The marks, and those that a policy's `set metric-type` may make of them. */
export const marksAfter = (transfer: Transfer, marks: number): number[] =>
  marks & EXTERNAL && setsOf(transfer).some(({ kind }) => kind === "metric-type")
    ? [marks & ~EXTERNAL_METRIC, marks | EXTERNAL_METRIC]
    : [marks];

/** A process never takes back its own routes. */
export function redistributes(rule: ExternalRule, { process }: IsisRouter, level: Level, route: RouteFacts): boolean {
  if (!takes(rule, route)) return false;
  if (route.type.startsWith("isis")) return route.process !== process.id;
  const { port } = route;
  if (route.type !== "connected" || !port || rule.includesOwnSubnets) return true;
  const isis = isisOn(port.config, process.family);
  return isis?.process !== process.id || !circuitOf(isis, level);
}

/** An interface's subnet, in the levels that it is in and in the one that it crosses into. */
export function subnetOrigins(router: IsisRouter, port: Port, prefix: Prefix, narrow: Narrow): Origin[] {
  const isis = isisOn(port.config, router.process.family);
  if (!isis || isis.suppressed) return [];
  return router.process.levels.flatMap((settings): Origin | [] => {
    const { level } = settings;
    const from = circuitOf(isis, level) ? level : otherLevel(level);
    const circuit = router.levels[from] && circuitOf(isis, from);
    const crosses = from !== level;
    const transfer = circuit && narrow(router, crosses ? settings.fromOtherLevel : (settings.subnetPolicies ?? []));
    if (!circuit || !transfer) return [];
    const conditions = conditionsOf(transfer);
    return {
      kind: "subnet",
      router,
      level,
      hidden: (level === 2 || crosses) && isSummarised(settings, prefix),
      marks: [crosses ? marksRelayed(router, level, INTERNAL) : INTERNAL],
      mayImprove: conditions.length > 0,
      conditions,
      port,
      from,
      metric: circuit.metric,
      tag: isis.tag ?? 0,
      transfer,
    };
  });
}

/** What the router may take from its routing table, or make up as a default route. */
export function externalOrigins(router: IsisRouter, prefix: Prefix, presence: Presence, narrow: Narrow): Origin[] {
  const { id, vrf } = router.node;
  const local = localRoutesAt(presence, id);
  const { family } = router.process;
  const several = vrf.isis.some((other) => other !== router.process && other.family === family);
  const learnt = dynamicTypesAt(presence, id, several ? undefined : "isis");
  // Both levels often have the same rules.
  const narrowed = new Map<IsisRedistribution["policies"], Transfer | false>();
  const narrowOnce = (policies: readonly RoutePolicy[]) =>
    memo(narrowed, policies, () => narrow(router, policies) ?? false);

  return router.process.levels.flatMap((settings) => {
    const { level, defaultRoute } = settings;
    const origins: Origin[] = [];
    const rules: ExternalRule[] = [];
    const base = { router, level, hidden: isSummarised(settings, prefix) };
    const forDefault = prefix.length === 0 && defaultRoute && narrow(router, defaultRoute.policies ?? []);
    if (forDefault && defaultRoute.always) {
      const conditions = conditionsOf(forDefault);
      const { metric } = defaultRoute;
      const mayImprove = conditions.length > 0;
      origins.push({
        ...base,
        kind: "default",
        marks: [INTERNAL],
        mayImprove,
        conditions,
        metric,
        transfer: forDefault,
      });
    } else if (forDefault) {
      const { metric } = defaultRoute;
      rules.push({ types: ALL_TYPES, process: undefined, transfer: forDefault, metric, marks: INTERNAL, tag: 0 });
    }
    for (const rule of settings.redistributions) {
      if (prefix.length === 0 && !rule.includesDefault) continue;
      if (!takesAny(rule, learnt) && local.length === 0) continue;
      const transfer = narrowOnce(rule.policies);
      if (!transfer) continue;
      const { types, process, withoutConnected, metric, tag, includesOwnSubnets } = rule;
      const marks = rule.externalMetric ? EXTERNAL | EXTERNAL_METRIC : EXTERNAL;
      rules.push({ types, process, family, withoutConnected, transfer, metric, marks, tag, includesOwnSubnets });
    }
    const live = rules.filter(
      (rule) => takesAny(rule, learnt) || local.some((route) => redistributes(rule, router, level, route)),
    );
    if (live.length === 0) return origins;
    return origins.concat({
      kind: "redistributed",
      ...base,
      marks: live.flatMap(({ transfer, marks }) =>
        marksAfter(transfer, marks).map((one) => marksSent(router, level, one)),
      ),
      mayImprove: true,
      conditions: live.flatMap(({ transfer }) => conditionsOf(transfer)),
      rules: live,
      takesDynamic: live.some((rule) => takesAny(rule, learnt)),
    });
  });
}
