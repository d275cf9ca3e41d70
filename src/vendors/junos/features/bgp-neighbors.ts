import type { BgpNeighbor, LocalAs } from "../../../model/bgp.ts";
import type { SharedKey } from "../../../model/device.ts";
import { isLinkLocal } from "../../../packets/link-local.ts";
import type { Conversion, Instance } from "../conversion.ts";
import type { Node } from "../syntax/tree.ts";
import { isIpv6 } from "../values.ts";
import { type Carried, carriedBy, convertFamily, type Peer, type System } from "./bgp-families.ts";
import { listedAses } from "./bgp-unnumbered.ts";
import { addressOf } from "./interfaces.ts";
import { keyOf } from "./key-chains.ts";

export const BGP_PREFERENCE = 170;
const MULTIHOP_TTL = 64;

function localAsOf({ values }: Conversion, { settings }: Peer, { asn }: System): LocalAs | undefined {
  const node = settings.get("local-as");
  const own = values.asNumber(node?.get(""));
  if (!node || own === undefined || own === asn) return undefined;
  const alias = node.has("alias");
  return {
    asn: own,
    prependsOnImport: !alias && !node.has("private"),
    keepsOwnAs: !alias && !node.has("no-prepend-global-as"),
    ...(alias && { dual: true }),
  };
}

function endOf(
  { values, remarks }: Conversion,
  { node, settings, unit }: Peer,
): Pick<BgpNeighbor, "address" | "interface" | "range" | "passive"> | undefined {
  if (unit) return { interface: unit.model.name };
  if (node.keyword === "allow") {
    const range = node.value === "all" ? { address: 0n, length: 0 } : values.prefix(node);
    return range && { range, passive: true };
  }
  const address = values.address(node);
  if (address !== undefined && isLinkLocal(address))
    return remarks.unmodelled(node, "a neighbour at a link-local address");
  return address === undefined ? undefined : { address, ...(settings.has("passive") && { passive: true }) };
}

/** Other algorithms than MD5 send the key's ID. */
function passwordOf(conversion: Conversion, settings: Node): SharedKey | undefined {
  const key = keyOf(conversion, settings.get("authentication-key-chain"));
  if (!key) return conversion.values.secret(settings.get("authentication-key"));
  const algorithm = settings.get("authentication-algorithm")?.value ?? "hmac-sha-1-96";
  if (algorithm === "md5") return key.secret;
  // TCP-AO has IDs of its own (RFC 5925 §3.1).
  return algorithm === "ao" ? `ao ${key.secret}` : `${key.id} ${algorithm} ${key.secret}`;
}

function convertNeighbor(
  conversion: Conversion,
  instance: Instance,
  system: System,
  peer: Peer,
  carried: readonly Carried[],
): [BgpNeighbor, boolean] | undefined {
  const { values, remarks, root } = conversion;
  const { node, settings } = peer;
  const end = endOf(conversion, peer);
  const localAs = localAsOf(conversion, peer, system);
  const ownAs = localAs?.asn ?? system.asn;
  const type = values.oneOf(settings.get("type"), "internal", "external");
  const remoteAs =
    values.asNumber(settings.get("peer-as")) ??
    listedAses(conversion, settings.get("peer-as-list")) ??
    (type === "internal" ? ownAs : undefined);
  if (!end) return undefined;
  if (remoteAs === undefined) return remarks.gap(node, "the neighbour has no peer-as");
  const internal = remoteAs === ownAs;
  if (type && internal !== (type === "internal"))
    return remarks.gap(node, "the neighbour's peer-as does not fit its type");

  const multihop = settings.get("multihop");
  const isDirect = !internal && !multihop;
  const selectsDefault = !isDirect && root.at("system", "default-address-selection");
  const loopback = instance.units.find((unit) => unit.model.loopback && addressOf(unit, 6));
  const fallback = isIpv6(node.value) ? loopback && addressOf(loopback, 6)?.address : instance.defaultAddress;
  const sourceAddress = values.address(settings.get("local-address")) ?? (selectsDefault ? fallback : undefined);
  const password = passwordOf(conversion, settings);
  const clusterId = internal ? values.identifier(settings.get("cluster")) : undefined;
  const neighbor: BgpNeighbor = {
    line: node.line,
    ...end,
    remoteAs,
    ...(localAs && { localAs }),
    ...(sourceAddress !== undefined && { sourceAddress }),
    ttl:
      values.integer(multihop?.get("ttl") ?? settings.get("ttl"), 1, 255) ??
      (internal ? 255 : isDirect ? 1 : MULTIHOP_TTL),
    mustBeConnected: isDirect,
    ...(password !== undefined && { password }),
    ...(clusterId !== undefined && { clusterId }),
    families: carried.map((one) => convertFamily(conversion, instance, system, settings, one, internal)),
  };
  return [neighbor, internal];
}

/** Those that carry a family that is modelled, each with whether it is internal. */
export function convertNeighbors(
  conversion: Conversion,
  instance: Instance,
  system: System,
  peers: readonly Peer[],
): [Peer, BgpNeighbor, boolean][] {
  const { remarks } = conversion;
  return peers.flatMap((peer): [Peer, BgpNeighbor, boolean][] => {
    const { node, settings } = peer;
    const carried = carriedBy(conversion, instance, peer);
    const otherFamily = settings.get("family")?.children.find(({ rule }) => rule.gap);
    if (otherFamily)
      remarks.leansOn(otherFamily, [node, ...settings.children.filter(({ keyword }) => keyword !== "family")]);
    const converted = carried.length > 0 && convertNeighbor(conversion, instance, system, peer, carried);
    return converted ? [[peer, ...converted]] : [];
  });
}
