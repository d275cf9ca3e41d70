/** The address families of a BGP session. */
import type { BgpNeighborFamily } from "../../../model/bgp.ts";
import { DEFAULT_VRF } from "../../../model/device.ts";
import type { Plane } from "../../../model/overlay.ts";
import type { RoutePolicy, RouteSet } from "../../../model/route-policy.ts";
import type { Family } from "../../../packets/address.ts";
import type { Conversion, Instance, Unit } from "../conversion.ts";
import { FAMILIES, familyName } from "../families.ts";
import { onIpv6 } from "../grammar/unmodelled.ts";
import type { Node } from "../syntax/tree.ts";
import { isIpv6 } from "../values.ts";
import { metricSet } from "./policy-actions.ts";
import { BGP_TYPES } from "./policy-use.ts";
import { tableSettings } from "./routes.ts";

export interface Peer {
  /** A `neighbor`, a prefix that its group allows, or an interface on which it is discovered. */
  readonly node: Node;
  /** For the last kind. */
  readonly unit?: Unit;
  /** With what it inherits. */
  readonly settings: Node;
}

export interface System {
  readonly asn: number;
  readonly loops: Node | undefined;
  /** The planes whose routes the router passes on, as a reflector or at the border of its AS. */
  readonly relayed: readonly Plane[];
}

export interface Carried {
  readonly family: Family;
  readonly plane?: Plane;
  readonly options: Node;
}

function optionsOf(settings: Node, family: Family, plane?: Plane): Node | undefined {
  const node = settings.at("family", familyName(family, plane));
  return node?.children.length === 0 ? node : (node?.get("unicast") ?? node?.get("any") ?? node?.get("signaling"));
}

/** The planes that a peer is configured for. */
export const planesOf = ({ settings }: Pick<Peer, "settings">): Plane[] =>
  (["vpn", "evpn"] as const).filter((plane) => FAMILIES.some((family) => optionsOf(settings, family, plane)));

/** Without any `family`, a session carries the unicast routes of its own address's. */
export function carriedBy({ remarks }: Conversion, { name }: Instance, { node, settings, unit }: Peer): Carried[] {
  const own = unit || isIpv6(node.value) ? 6 : 4;
  if (!settings.has("family")) return [{ family: own, options: settings }];
  return [undefined, ...planesOf({ settings })].flatMap((plane) =>
    FAMILIES.flatMap((family): Carried | [] => {
      const options = optionsOf(settings, family, plane);
      if (!options) return [];
      if (plane && (name !== DEFAULT_VRF || options.has("rib-group")))
        return remarks.unmodelled(options, "a VPN family in a routing instance or a RIB group") ?? [];
      if (plane) return { family, plane, options };
      if (family === own || (family === 4 && options.has("extended-nexthop"))) return { family, options };
      // Its next hop would be the session's address, in the other family's form.
      const feature = family === 4 ? "IPv4 over an IPv6 session" : onIpv6("IPv6 over an IPv4 session");
      remarks.unmodelled(node, feature);
      remarks.leansOn(node, settings.children);
      return [];
    }),
  );
}

function removalOf(node: Node | undefined): Pick<BgpNeighborFamily, "removePrivateAs"> | undefined {
  if (!node) return undefined;
  const all = node.get("all");
  const sparesPeer = !node.has("no-peer-loop-check") && !all?.has("no-peer-loop-check");
  return { removePrivateAs: { from: all ? "all" : "leading", replace: all?.has("replace") ?? false, sparesPeer } };
}

/** Without an action, a limit only logs. */
function prefixLimitOf({ values }: Conversion, options: Node): Pick<BgpNeighborFamily, "prefixLimit"> | undefined {
  const limits = ["prefix-limit", "accepted-prefix-limit"].flatMap((keyword) => {
    const node = options.get(keyword);
    const maximum = ["teardown", "drop-excess", "hide-excess"].some((action) => node?.has(action))
      ? node?.get("maximum")
      : undefined;
    const count = values.integer(maximum, 1);
    return maximum && count !== undefined ? { count, line: maximum.line } : [];
  });
  return limits.length > 0 ? { prefixLimit: limits.sort((a, b) => a.count - b.count)[0] } : undefined;
}

/** `metric-out` and `local-preference` apply before the export policies, which may override them. */
function presets(conversion: Conversion, settings: Node, internal: boolean): RoutePolicy[] {
  const metric = settings.get("metric-out");
  const preference = settings.get("local-preference");
  const value = conversion.values.integer(preference);
  const sets: RouteSet[] = [];
  const set = metric && metricSet(conversion, metric);
  if (set) sets.push(set);
  if (preference && value !== undefined) {
    if (internal) sets.push({ kind: "local-preference", value, line: preference.line });
    else if (preference.parent?.keyword !== "bgp")
      conversion.remarks.unmodelled(preference, "local-preference on an external session");
  }
  const line = sets[0]?.line;
  return sets.length > 0
    ? [{ name: "session defaults", line, clauses: [{ permit: true, matches: [], sets, line }] }]
    : [];
}

export const isBalanced = (settings: Node): boolean =>
  settings.has("multipath") && !settings.at("multipath", "disable");

/** A VRF's own `multipath`, which covers all of its neighbours and what it imports. */
export const balancingOf = (instance: Instance): Node | undefined =>
  instance.name === DEFAULT_VRF
    ? undefined
    : FAMILIES.flatMap((family) => tableSettings(instance, family, "multipath"))[0];

export function convertFamily(
  conversion: Conversion,
  instance: Instance,
  system: System,
  settings: Node,
  { family, plane, options }: Carried,
  internal: boolean,
): BgpNeighborFamily {
  const { values, policies } = conversion;
  // A family's `loops` is how often the own AS may appear. An AS's is the count at which the route is hidden.
  const allowOwnAs =
    values.integer(options.at("loops", ""), 1, 10) ??
    (values.integer(settings.at("local-as", "loops") ?? system.loops, 1, 10) ?? 1) - 1;
  const distance = values.preference(settings.get("preference"));
  const addPath = options.get("add-path");
  const asOverride = settings.has("as-override");
  const use = { protocol: "bgp", vrf: instance.name, family, plane } as const;
  // A router that only originates a plane's routes sends what its VRFs export, unless it is told otherwise.
  const applies =
    !plane ||
    system.relayed.includes(plane) ||
    settings.has("vpn-apply-export") ||
    settings.has("advertise-from-main-vpn-tables");
  return {
    family,
    ...(plane && { plane }),
    importPolicies: policies.chain(settings, "import", { direction: "import", accepts: true, ...use }),
    exportPolicies: [
      ...presets(conversion, settings, internal),
      ...(applies
        ? policies.chain(settings, "export", { direction: "export", accepts: plane ? true : BGP_TYPES, ...use })
        : []),
    ],
    reflectorClient: internal && settings.has("cluster"),
    nextHopSelf: "never",
    ...(settings.at("multihop", "no-nexthop-change") && { nextHopUnchanged: true }),
    sendCommunity: true,
    sendExtended: true,
    sendLarge: true,
    weight: 0,
    ...(distance !== undefined && { distance }),
    ...(!isBalanced(settings) && !balancingOf(instance) && { singlePath: true }),
    allowOwnAs,
    ...(!internal && !asOverride && !settings.has("advertise-peer-as") && { withholdsPeerAs: "first" }),
    ...(asOverride && { asOverride }),
    ...prefixLimitOf(conversion, options),
    ...removalOf(settings.get("remove-private")),
    ...(addPath && {
      addPath: { send: values.integer(addPath.at("send", "path-count"), 1, 64) ?? 0, receive: addPath.has("receive") },
    }),
  };
}
