/** The sessions of one VRF. */
import type { BgpNeighbor } from "../../../model/bgp.ts";
import { groupBy } from "../../../model/collections.ts";
import { DEFAULT_VRF } from "../../../model/device.ts";
import { type Family, familyOf } from "../../../packets/address.ts";
import type { Range } from "../../../packets/packet.ts";
import { lastAddress } from "../../../packets/prefix.ts";
import { isManagement } from "../base/interfaces.ts";
import type { CiscoBgpConfig, CiscoPeer, Draft, PeerSettings } from "./config.ts";
import { CARRIES, unicastOf } from "./families.ts";
import { convertFamily, type Relation } from "./family-convert.ts";
import { type BgpConversion, inheritedSettings } from "./inheritance.ts";
import { ANY_AS, acceptedBy, without } from "./peer-filters.ts";

type RemoteAs = BgpNeighbor["remoteAs"];
type Accepts = NonNullable<PeerSettings["remoteAs"]>["accepts"];

/** A neighbour that may be inside or outside the AS becomes two, since much depends on which it is. */
function remoteAsChoices(config: CiscoBgpConfig, accepts: Accepts, own: number): RemoteAs[] {
  if (typeof accepts === "number") return [accepts];
  if (accepts === "internal") return [own];
  const ranges: readonly Range[] =
    typeof accepts === "string"
      ? ANY_AS
      : "name" in accepts
        ? acceptedBy(config.peerFilters?.get(accepts.name))
        : accepts;
  const others = without(ranges, [own, own]);
  const internal = accepts !== "external" && ranges.some(([low, high]) => low <= own && own <= high);
  return [...(others.length > 0 ? [others] : []), ...(internal ? [own] : [])];
}

function locate({ config, traits, remarks }: BgpConversion, peer: CiscoPeer) {
  if (peer.address !== undefined) return { address: peer.address };
  if (!peer.port) return peer.range && { range: peer.range };
  const port = config.interfaces.get(peer.port.name);
  if (!port) remarks.gap(peer.port.line, "the neighbour's interface is not configured");
  if (!port || isManagement(port)) return undefined;
  const own = traits.peersOverSubnet && !peer.linkLocalOnly ? port.primary : undefined;
  if (own?.subnet.length !== 30 && own?.subnet.length !== 31) return { interface: port.name };
  return { address: own.subnet.address + lastAddress(own.subnet) - own.address };
}

function convertSession(context: BgpConversion, peer: CiscoPeer, own: PeerSettings, remoteAs: RemoteAs, line: number) {
  const { config, remarks, settings, traits } = context;
  const { updateSource: source, localAs, securedHops, password } = own;
  const place = locate(context, peer);
  const port = typeof source === "object" ? config.interfaces.get(source.name) : undefined;
  if (typeof source === "object" && !port) remarks.gap(source.line, "the update source is not configured");
  if (!place || (typeof source === "object" && (!port || isManagement(port)))) return undefined;

  const internal = remoteAs === (localAs ? localAs.asn : context.asn);
  const confederate = typeof remoteAs === "number" && settings.confederationPeers?.includes(remoteAs);
  const relation: Relation = internal ? "internal" : confederate ? "confederation" : "external";
  const hops = typeof securedHops === "number" ? securedHops : (own.multihop ?? (internal ? 255 : 1));
  const secured = securedHops !== undefined && securedHops !== false;
  const neighbor: Draft<BgpNeighbor> = {
    line,
    ...place,
    remoteAs,
    ttl: internal || secured ? 255 : hops,
    mustBeConnected: !internal && hops <= 1 && !(own.skipsConnectedCheck ?? settings.skipsConnectedCheck),
    families: [],
  };
  if (secured) neighbor.minTtl = Math.min(255, traits.securedTtlBase - hops);
  if (port) neighbor.updateSource = port.name;
  if (typeof source === "bigint") neighbor.sourceAddress = source;
  if (localAs) neighbor.localAs = localAs;
  if (own.passive) neighbor.passive = true;
  if (typeof password === "string") neighbor.password = password;
  if (own.clusterId !== undefined) neighbor.clusterId = own.clusterId;
  return { peer, neighbor, relation, own };
}

/** IOS-XR sends the same updates to the eBGP peers that have one export policy. */
const updateGroupOf = (own: PeerSettings): string =>
  [own["route-map out"]?.name, own.sendStandard, own.sendExtended, own.asOverride, own.removePrivateAs].join();

const lacksRouterId = ({ traits, settings, ports }: BgpConversion): boolean =>
  traits.idFromLoopbacksOnly === true &&
  settings.routerId === undefined &&
  !ports.some((port) => port.type === "loopback" && port.primary);

interface Session {
  readonly peer: CiscoPeer;
  readonly neighbor: Draft<BgpNeighbor>;
  readonly relation: Relation;
  /** In IPv4. */
  readonly own: PeerSettings;
}

/** The family of the addresses that a session runs between. None where it is on a port, which has both. */
function transportOf({ address, range }: BgpNeighbor): Family | undefined {
  const place = address ?? range?.address;
  return place === undefined ? undefined : familyOf(place);
}

function isActive({ family, settings, traits }: BgpConversion, own: PeerSettings, neighbor: BgpNeighbor): boolean {
  const transport = transportOf(neighbor);
  const foreign = traits.activatesOwnFamilyOnly && transport !== undefined && unicastOf(transport) !== family;
  return own.activated ?? (settings.activated === true && !foreign);
}

/** The next hop of a route is the sender's end of the session, which must suit the route's family. */
function checkNextHop({ family, settings, remarks }: BgpConversion, own: PeerSettings, neighbor: BgpNeighbor): boolean {
  const transport = transportOf(neighbor);
  if (family === "ipv6" && transport === 4) {
    remarks.unmodelled(neighbor.line, { name: "carrying IPv6 routes over an IPv4 session", affects: "ipv6" });
  } else if (CARRIES[family].plane === "vpn" && transport !== 4) {
    remarks.unmodelled(neighbor.line, "carrying VPN routes over an IPv6 session");
  } else if (family === "ipv4" && transport !== 4 && !(own.ipv6NextHop ?? settings.ipv6NextHop)) {
    const where = transport ? "carrying IPv4 routes over an IPv6 session" : "a neighbour on a port";
    remarks.unmodelled(neighbor.line, `${where} without IPv6 next hops`);
    return transport === undefined;
  }
  return true;
}

function addFamily(context: BgpConversion, sessions: readonly Session[]): void {
  const { scope, family, traits, remarks } = context;
  const inFamily =
    family === "ipv4" ? sessions : sessions.map((one) => ({ ...one, own: inheritedSettings(context, one.peer) }));
  const active = inFamily.filter(({ own, neighbor }) => isActive(context, own, neighbor));
  const groups =
    traits.peerAsCheck === "first-if-alone"
      ? groupBy(
          active.filter(({ relation }) => relation === "external"),
          ({ own }) => updateGroupOf(own),
        )
      : undefined;
  const reflects = active.some(({ own }) => own.reflectorClient);
  const { families, plane } = CARRIES[family];
  for (const { neighbor, relation, own } of active) {
    if (traits.needsFamily && !scope.families.get(family)?.hasBlock) {
      remarks.gap(neighbor.line, `the VRF has no ${family} family, so the router would refuse the neighbour's`);
    } else if (plane && scope.vrf !== DEFAULT_VRF) {
      remarks.unmodelled(neighbor.line, "a VPN or EVPN neighbour outside the default VRF");
    } else if (checkNextHop(context, own, neighbor)) {
      const alone = (groups?.get(updateGroupOf(own))?.length ?? 0) <= 1;
      const session = { relation, line: neighbor.line, alone, reflects };
      neighbor.families = neighbor.families.concat(families.map((one) => convertFamily(context, own, session, one)));
    }
  }
}

/** `contexts` has one for each family that may be active, IPv4's first. */
export function convertNeighbors(contexts: readonly BgpConversion[]): BgpNeighbor[] {
  const [context] = contexts;
  const { scope, settings, remarks } = context;
  if (settings.shutdown) return [];
  const sessions: Session[] = [];
  for (const peer of scope.peers.values()) {
    if (peer.address === undefined && !peer.port && !peer.range) continue;
    const own = inheritedSettings(context, peer);
    if (!own.remoteAs || own.shutdown) continue;
    const line = peer.remoteAs?.line ?? peer.group?.line ?? [...(peer.templates?.values() ?? [])][0].line;
    const asn = own.localAs ? own.localAs.asn : context.asn;
    for (const remoteAs of remoteAsChoices(context.config, own.remoteAs.accepts, asn)) {
      const session = convertSession(context, peer, own, remoteAs, line);
      if (session) sessions.push(session);
    }
  }
  if (sessions.length > 0 && lacksRouterId(context)) {
    remarks.gap(sessions[0].neighbor.line, "BGP has neither a router ID nor a loopback, so it opens no session");
    return [];
  }
  for (const one of contexts) addFamily(one, sessions);
  return sessions.map(({ neighbor }) => neighbor);
}
