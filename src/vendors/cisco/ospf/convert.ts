import { append } from "../../../model/collections.ts";
import {
  BACKBONE,
  type OspfArea,
  type OspfDefaultRoute,
  type OspfProcess,
  type OspfRange,
  type OspfRedistribution,
} from "../../../model/ospf.ts";
import type { RoutePolicy } from "../../../model/route-policy.ts";
import type { Family } from "../../../packets/address.ts";
import { prefixPattern } from "../../../packets/prefix.ts";
import { isManagementVrf } from "../../management.ts";
import { ofIpv6 } from "../base/unmodelled.ts";
import type { Conversion } from "../convert.ts";
import type { CiscoRouteFilter, RouteSource } from "../policy/policies.ts";
import { type CiscoRedistribution, sourceOf } from "../redistribution.ts";
import { routesOf } from "../redistribution-convert.ts";
import type { CiscoOspfArea } from "./areas.ts";
import { type CiscoOspf, processesOf } from "./process.ts";
import type { OspfTraits } from "./traits.ts";

export { ospfInterfaces } from "./membership.ts";

const DEFAULT_DISTANCE = 110;

function distributeList(
  { config, remarks, policies }: Conversion,
  filter: CiscoRouteFilter | undefined,
  source: RouteSource,
): RoutePolicy[] {
  if (!filter) return [];
  // Here an extended ACL's source is the route's next hop, and its destination is the network.
  if (filter.kind === "acl" && config.acls.get(filter.name)?.extended) {
    remarks.unmodelled(filter.line, "an extended ACL as an OSPF distribute list");
    return [];
  }
  if (filter.kind === "route-map" && !policies.hasRouteMap(filter)) {
    remarks.gap(filter.line, `the route map ${filter.name} is not defined`);
    return [];
  }
  return [policies.routeFilter(filter, source)];
}

function convertRedistribution(
  conversion: Conversion,
  ospf: CiscoOspf,
  key: string,
  rule: CiscoRedistribution,
): OspfRedistribution[] {
  const { config, remarks, platform } = conversion;
  const traits = platform.ospf.traits.redistribution;
  if (traits.needsRouteMap && !rule.routeMap) {
    remarks.gap(rule.line, "this line is malformed: expected a route map");
    return [];
  }
  const source = sourceOf(rule);
  const policies = [key, "all"].flatMap((of) => distributeList(conversion, ospf.outFilters.get(of), source));
  if (rule.routeMap) policies.push(conversion.policies.redistributionMap(rule.routeMap, source));
  const takesDefault = rule.protocol !== "connected" || traits.defaultMetricForConnected;
  const metric = rule.metric ?? (takesDefault ? ospf.defaultMetric : undefined);
  const keepsMetric = rule.transparent || (rule.protocol === "ospf" && traits.keepsOspfMetric && metric === undefined);
  const { vrf, family, redistributions } = ospf;
  const isClassic =
    family === 4 && config.majorVersion !== undefined && config.majorVersion < (traits.classfulBefore ?? 0);
  return [
    {
      policies,
      ...routesOf(conversion, rule, { protocol: "ospf", vrf, family, redistributions }),
      metric: metric ?? (rule.protocol === "bgp" ? traits.bgpMetric : traits.metric),
      metricType: rule.metricType ?? 2,
      tag: rule.tag ?? 0,
      classfulOnly: isClassic && !rule.subnets,
      ...(keepsMetric && { keepsMetric }),
      ...(rule.protocol === "bgp" && traits.tagsWithAs && { tagsWithAs: true }),
      ...(rule.nssaOnly && { nssaOnly: true }),
    },
  ];
}

function convertDefaultRoute(
  { platform, policies }: Conversion,
  { id, defaultRoute }: CiscoOspf,
): OspfDefaultRoute | undefined {
  if (!defaultRoute) return undefined;
  const traits = platform.ospf.traits.defaultRoute;
  const policy = defaultRoute.routeMap && policies.routeMap(defaultRoute.routeMap, "local");
  const matches = policy?.clauses.some((clause) => clause.matches.length > 0);
  const conditional = traits.conditional === "always" || (traits.conditional && matches);
  const always = Boolean(defaultRoute.always) && !(policy && conditional);
  return {
    always,
    metric: defaultRoute.metric ?? (always ? traits.alwaysMetric : traits.metric),
    metricType: defaultRoute.metricType ?? 2,
    tag: defaultRoute.tag ?? (traits.tagsWithProcess ? Number(id) : 0),
    line: defaultRoute.line,
    ...(always && traits.acceptsOthers && { acceptsOthers: true }),
    ...(traits.intoNssas && { intoNssas: true }),
    ...(policy && (conditional ? { condition: policy } : { policies: [policy] })),
  };
}

function areaDefault(traits: OspfTraits, { kind, options, defaultCost }: CiscoOspfArea): OspfArea["defaultRoute"] {
  const metric = defaultCost ?? traits.stubCost;
  if (kind === "stub" || options.noSummary || traits.nssaSummaryDefault) return { metric };
  const route = options.defaultRoute;
  const needs = traits.nssaDefaultNeedsRoute ? "route" : "border-or-route";
  return route && { metric: route.metric ?? defaultCost ?? 1, metricType: route.metricType ?? 2, needs };
}

/** EOS names each summary that an area does not get, beside a list. */
function barring({ barred, line }: CiscoOspfArea, listed: RoutePolicy | undefined): RoutePolicy | undefined {
  if (!barred?.size) return listed;
  const entries = [...barred.values()].map(({ prefix, line }) => {
    const { length } = prefix;
    return { permit: true, pattern: prefixPattern(prefix), minLength: length, maxLength: length, line };
  });
  const name = "area filter";
  const deny = {
    permit: false,
    matches: [{ kind: "prefix" as const, lists: [{ name, entries }], line }],
    sets: [],
    line,
  };
  return { name, line, clauses: [deny, ...(listed?.clauses ?? [{ permit: true, matches: [], sets: [], line }])] };
}

function convertArea(
  conversion: Conversion,
  ospf: CiscoOspf,
  id: number,
  area: CiscoOspfArea,
  summaries: OspfRange[],
): OspfArea[] {
  const { traits } = conversion.platform.ospf;
  const { line, options } = area;
  if (id === BACKBONE && area.kind) conversion.remarks.gap(line, "area 0 cannot be a stub area or an NSSA");
  const kind = (id !== BACKBONE && area.kind) || "normal";
  const [filterOut] = distributeList(conversion, area.filterOut, "ospf");
  const filterIn = barring(area, distributeList(conversion, area.filterIn, "ospf")[0]);
  if (kind === "normal" && area.ranges.size === 0 && !filterIn && !filterOut) return [];
  const takesLowest = traits.rfc1583Ranges && (ospf.rfc1583 ?? traits.rfc1583);
  const defaultRoute = kind === "normal" ? undefined : areaDefault(traits, area);
  const nssaRanges = traits.nssaRanges ? [...area.nssaRanges.values()] : summaries;
  return [
    {
      id,
      kind,
      line,
      noSummary: kind !== "normal" && Boolean(options.noSummary),
      ranges: [...area.ranges.values()].map((range) => ({
        ...range,
        ...(takesLowest && { takesLowest }),
        ...(traits.unfilteredRanges && { unfiltered: traits.unfilteredRanges }),
      })),
      ...(defaultRoute && { defaultRoute }),
      ...(filterIn && { filterIn }),
      ...(filterOut && { filterOut }),
      ...(kind === "nssa" && {
        nssaRanges,
        noRedistribution: Boolean(options.noRedistribution),
        clearsForwardingAddress: Boolean(options.clearsForwardingAddress),
        ...(options.translates && { translates: options.translates }),
      }),
    },
  ];
}

function convertProcess(conversion: Conversion, ospf: CiscoOspf, routerId: number): OspfProcess {
  const { traits } = conversion.platform.ospf;
  const { summaryMetric: cost, behaviour } = traits;
  const distance = ospf.distance ?? DEFAULT_DISTANCE;
  const defaultRoute = convertDefaultRoute(conversion, ospf);
  const summaries = [...ospf.summaries.values()].map((range) => ({
    ...range,
    ...(cost === undefined ? { takesLowest: true } : { cost }),
  }));
  const areas = [...ospf.areas].flatMap(([id, area]) => convertArea(conversion, ospf, id, area, summaries));
  if (traits.erraticNssaDefaults && defaultRoute && areas.some(({ kind }) => kind === "nssa")) {
    const inBackbone = conversion.ports.some(({ ospf6 }) => ospf6?.ospfArea?.area === BACKBONE);
    if (!inBackbone) conversion.remarks.unmodelled(defaultRoute.line, ofIpv6("a default route from inside an NSSA"));
  }
  return {
    id: ospf.id,
    ...(ospf.family === 6 && { family: 6 }),
    line: ospf.line,
    routerId,
    distance: { intraArea: distance, interArea: distance, external: distance, ...ospf.distanceByType },
    multipath: ospf.maximumPaths !== 1,
    redistributions: [...ospf.redistributions].flatMap(([key, rule]) =>
      convertRedistribution(conversion, ospf, key, rule),
    ),
    installFilters: distributeList(conversion, ospf.inFilter, "ospf"),
    ...(defaultRoute && { defaultRoute }),
    ...(areas.length > 0 && { areas }),
    ...(summaries.length > 0 && { summaries }),
    ...(areas.length + summaries.length > 0 && {
      discardDistance: { ...traits.discardDistance, ...ospf.discardDistance },
    }),
    ...(ospf.maxMetric && { maxMetric: { ...traits.maxMetric, ...ospf.maxMetric } }),
    ...(ospf.standardBorder && { bordersWithoutBackbone: true, backboneSummariesOnly: true }),
    ...(!(ospf.rfc1583 ?? traits.rfc1583) && { prefersNonBackbone: true }),
    ...behaviour,
  };
}

/** By VRF. No two of a router's processes for one family choose the same router ID. */
export function convertOspf(conversion: Conversion, family: Family): Map<string, OspfProcess[]> {
  const running = processesOf(conversion.config, family).filter((ospf) => !ospf.shutdown && !isManagementVrf(ospf.vrf));
  const taken = new Set(running.map((ospf) => ospf.routerId));
  const byVrf = new Map<string, OspfProcess[]>();
  for (const ospf of running) {
    const routerId =
      ospf.routerId ?? ospf.parent?.routerId ?? conversion.routerIds(ospf.vrf).find((id) => !taken.has(id)) ?? 0;
    if (routerId === 0 && family === 6) {
      conversion.remarks.gap(ospf.line, "OSPFv3 does not start without a router ID");
      continue;
    }
    taken.add(routerId);
    append(byVrf, ospf.vrf, convertProcess(conversion, ospf, routerId));
  }
  return byVrf;
}
