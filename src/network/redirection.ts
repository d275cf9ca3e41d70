/** What policy-based routing and NAT add to a network, whatever its packets and failures. */
import { filterAt } from "../model/device.ts";
import type { FilterEntry } from "../model/packet-filter.ts";
import type { PacketTest } from "../model/transit.ts";
import { type Address, matchesAddress } from "../packets/address.ts";
import { matchesPacket, type Packet } from "../packets/packet.ts";
import { comparePrefixes } from "../packets/prefix.ts";
import { handshake, type Peering } from "./bgp-peerings.ts";
import { type Destination, destinationName } from "./destinations.ts";
import { gapOf, type TopologyGap } from "./layer2/gaps.ts";
import type { Arc, Port, Topology } from "./topology.ts";

export const redirects = ({ config, up }: Port): boolean =>
  up && (config.steering ?? config.arrivalNat ?? config.departureNat) !== undefined;

export const permitsIn = (entries: readonly FilterEntry[], packet: Packet): boolean =>
  entries.find(({ match }) => matchesPacket(match, packet))?.permit ?? false;

/** Whether a rule at either end of the arc may take the packet, wherever it came from. */
export function mayRedirect({ from, to }: Arc, packet: Packet): boolean {
  const matches = ({ when }: { when: readonly PacketTest[] }) =>
    when.every((test) => test.some((entries) => permitsIn(entries, packet)));
  const steering = to.config.steering?.find(matches);
  const translations = [...(from.config.departureNat ?? []), ...(to.config.arrivalNat ?? [])];
  return (
    Boolean(steering?.targets.length || steering?.defaults.length) ||
    translations.some((table) => Object.keys(table.find(matches)?.rewrite ?? {}).length > 0)
  );
}

/** Sessions are taken to connect as if nothing were steered or translated. Packets between neighbours cross no router. */
export function redirectedSessions({ arcs, ports: all }: Topology, peerings: readonly Peering[]): TopologyGap[] {
  if (!all.some(redirects)) return [];
  const doubtful = arcs.filter(({ from, to }) => redirects(from) || redirects(to));
  const packets = peerings
    .filter(({ ends: [a, b] }) => !a.port.arcs.some(({ to }) => to === b.port))
    .flatMap(({ ends: [a, b] }) => [...handshake(a.address, b.address), ...handshake(b.address, a.address)]);
  const ports = doubtful.flatMap((arc) =>
    packets.some((packet) => mayRedirect(arc, packet)) ? [arc.from, arc.to].filter(redirects) : [],
  );
  const reason = "policy-based routing or NAT of the packets of a BGP session is not modelled";
  return [...new Set(ports)].map((port) => gapOf(port, reason, "when-new"));
}

/** Adds the addresses that static translations map. They have no exits: only their translations are delivered. */
export function withMappedAddresses({ nodes }: Topology, destinations: Destination[]): Destination[] {
  const mapped = nodes.flatMap(({ vrf }) =>
    (vrf.mapped ?? []).map((prefix): Destination => {
      const name = destinationName(prefix, vrf.name);
      return { name, prefix, vrf: vrf.name, outside: false, exits: [], loopbacks: new Map() };
    }),
  );
  if (mapped.length === 0) return destinations;
  const byName = new Map([...mapped, ...destinations].map((one) => [one.name, one]));
  return [...new Set([...destinations, ...byName.values()])].sort((a, b) => comparePrefixes(a.prefix, b.prefix));
}

export const isMapped = ({ exits, loopbacks }: Destination): boolean => exits.length === 0 && loopbacks.size === 0;

/** One address stands for a whole pool, which is exact unless a rule tells the pool's addresses apart. */
export function splitPools({ ports }: Pick<Topology, "ports">): TopologyGap[] {
  const pooled = ports
    .filter(({ config }) => config.departureNat)
    .flatMap((port) =>
      (port.config.departureNat ?? [])
        .flat()
        .flatMap(({ rewrite, poolEnd }) =>
          rewrite.src && poolEnd ? { port, first: rewrite.src.address, poolEnd } : [],
        ),
    );
  if (pooled.length === 0) return [];
  const lists = new Set(
    ports.flatMap(({ config }) => [
      ...(["in", "out"] as const).map((direction) => filterAt(config, direction, 4)?.filter.entries ?? []),
      ...[config.steering ?? [], ...(config.arrivalNat ?? []), ...(config.departureNat ?? [])]
        .flat()
        .flatMap(({ when }) => when.flat()),
    ]),
  );
  const patterns = [...lists].flat().flatMap(({ match }) => match.src ?? []);
  const isSplit = (first: Address, last: Address) => {
    const varying = (1n << BigInt((first ^ last).toString(2).length)) - 1n;
    return patterns.some(
      (pattern) =>
        (varying & ~pattern.wildcard) !== 0n &&
        (matchesAddress(pattern, first) ||
          matchesAddress(pattern, last) ||
          (pattern.address > first && pattern.address < last)),
    );
  };
  const reason = "a rule tells the addresses of this port's NAT pool apart, and only the first is followed";
  const split = new Set(pooled.flatMap(({ port, first, poolEnd }) => (isSplit(first, poolEnd) ? port : [])));
  return [...split].map((port) => gapOf(port, reason, "when-new"));
}
