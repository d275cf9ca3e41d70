/** Splits the packets to a destination into classes that every route and every filter on a link treats alike. */

import { append } from "../model/collections.ts";
import { filterAt } from "../model/device.ts";
import { InputError } from "../model/input-error.ts";
import { type PacketFilter, passes } from "../model/packet-filter.ts";
import { type Address, compareAddresses, familyOf } from "../packets/address.ts";
import type { Packet } from "../packets/packet.ts";
import { ALL_PACKETS, NO_PACKETS, type PacketSet, type PacketSpace } from "../packets/packet-space.ts";
import { hostPrefix, lastAddress, NOT_UNICAST, type Prefix } from "../packets/prefix.ts";
import { destinationsAt, destinationsWithin } from "./destination-index.ts";
import { attachedNodes, type Destination, destinationName } from "./destinations.ts";
import type { Network } from "./network.ts";
import type { KnownPrefix } from "./prefix-index.ts";
import { isMapped, redirects } from "./redirection.ts";
import { StageSplitter } from "./stage-splitter.ts";
import { type Stage, StageBuilder } from "./stages.ts";
import type { Port } from "./topology.ts";

/** All that the simulator needs to know of a set of packets. Plain data, by the IDs of one network. */
export interface TrafficClass extends Routed {
  /** Where policy-based routing or NAT acts on the packets. They start in the first. */
  readonly stages?: readonly Stage[];
}

/** How routes and filters treat some packets. */
export interface Routed {
  /** The most specific known prefix that covers the packets. */
  readonly prefix: Prefix;
  /** For one attachment of a stretched subnet, its index among the destinations. */
  readonly attachment?: number;
  /** Ports that have the packets' very address: the packets are delivered on reaching their node. */
  readonly receivers: readonly number[];
  /** Ports that deliver the packets by sending them out. */
  readonly exits: readonly number[];
  /** Ports that would, but for their outbound filter. */
  readonly closedExits: readonly number[];
  readonly blockedArcs: readonly number[];
  /** The nodes that are attached to the destination. */
  readonly attached: readonly number[];
}

/** The prefixes whose routes the packets may take, most specific first. */
export function prefixesOf({ prefixes, destinations }: Network, { prefix, attachment }: Routed): KnownPrefix[] {
  const host = attachment === undefined ? undefined : destinations[attachment].host;
  return host?.routed ? [host, host.routed, ...prefixes.covering(prefix)] : prefixes.covering(prefix);
}

const attachmentOf = ({ destinations }: Network, destination: Destination | undefined) =>
  destination?.host && { attachment: destinations.findIndex(({ host }) => host === destination.host) };

export interface Traffic {
  readonly packets: PacketSet;
  readonly trafficClass: TrafficClass;
}

/** An edge port whose inbound filter denies some of the destination's packets, or that has a turn for some. */
export interface Entrance {
  readonly port: Port;
  readonly admitted: PacketSet;
}

export interface DestinationTraffic {
  readonly destination: Destination;
  readonly packets: PacketSet;
  /** A partition of `packets`. */
  readonly traffic: readonly Traffic[];
  readonly entrances: readonly Entrance[];
}

export const MAX_CLASSES_PER_DESTINATION = 20_000;

interface Part {
  readonly packets: PacketSet;
  readonly blockedArcs: readonly number[];
  readonly closedExits: readonly number[];
}

export class TrafficSplitter {
  private readonly arcsByFilter = new Map<PacketFilter, number[]>();
  private readonly filteredEdges: readonly Port[];
  /** The names of destinations and transit subnets: their addresses belong to no destination around them. */
  private readonly claimed: ReadonlySet<string>;
  private readonly mapped: readonly Destination[];
  private readonly stages: StageSplitter | undefined;

  constructor(
    private readonly network: Network,
    private readonly space: PacketSpace,
    /** For packets to a prefix, whether some route may ever send them over an arc. Filters elsewhere split nothing. */
    private readonly usableArcs?: (prefix: Prefix) => (arc: number) => boolean,
  ) {
    for (const { id, from, to } of network.filteredArcs) {
      for (const applied of [from.config.outFilter, from.config.outFilter6, to.config.inFilter, to.config.inFilter6])
        if (applied) append(this.arcsByFilter, applied.filter, id);
    }
    this.filteredEdges = network.ports.filter(
      (port) => port.up && port.edge && (port.config.inFilter ?? port.config.inFilter6),
    );
    this.claimed = new Set(network.destinations.map(({ name }) => name));
    this.mapped = network.destinations.filter(isMapped);
    const builder = stageBuilderOf(network);
    this.stages = builder && new StageSplitter(network, space, builder);
  }

  /** Undefined where more specific destinations leave it no address. They cannot take the packets in `kept`. */
  split(destination: Destination, kept = NO_PACKETS): DestinationTraffic | undefined {
    const { space } = this;
    const attached = attachedNodes(destination);
    const attachment = attachmentOf(this.network, destination);
    let traffic: Traffic[] = [];
    for (const { packets, prefix, receivers } of this.byRoute(destination, kept)) {
      const exits = receivers.length > 0 ? [] : destination.exits;
      const mayTake = this.stages || attachment || this.arcsByFilter.size === 0 ? undefined : this.usableArcs?.(prefix);
      for (const { packets: part, blockedArcs, closedExits } of this.byFilter(destination, packets, exits, mayTake)) {
        const open = exits.map(({ id }) => id).filter((id) => !closedExits.includes(id));
        const sorted = [...new Set(blockedArcs)].sort((a, b) => a - b);
        const trafficClass = {
          prefix,
          receivers,
          exits: open,
          closedExits,
          blockedArcs: sorted,
          attached,
          ...attachment,
        };
        traffic.push({ packets: part, trafficClass });
      }
    }
    if (traffic.length === 0) return undefined;
    const packets = traffic.reduce((all, part) => space.or(all, part.packets), NO_PACKETS);
    if (this.stages && familyOf(destination.prefix.address) === 4) traffic = this.stages.split(destination, traffic);
    const turning = new Set(
      traffic.flatMap(
        ({ trafficClass }) => trafficClass.stages?.[0].turns.map(({ at }) => this.network.ports[at]) ?? [],
      ),
    );
    const edges = turning.size > 0 ? [...new Set([...this.filteredEdges, ...turning])] : this.filteredEdges;
    const entrances = edges
      .filter((port) => port.edge && !destination.exits.includes(port))
      .map((port) => ({
        port,
        admitted: this.permitted(
          filterAt(port.config, "in", familyOf(destination.prefix.address))?.filter,
          destination,
          packets,
        ),
      }))
      .filter(({ port, admitted }) => admitted !== packets || turning.has(port));
    return { destination, packets, traffic, entrances };
  }

  private byRoute(
    destination: Destination,
    kept: PacketSet,
  ): { packets: PacketSet; prefix: Prefix; receivers: number[] }[] {
    const { space } = this;
    const { prefixes } = this.network;
    const inside = prefixes.inside(destination.prefix);
    let unclaimed = ALL_PACKETS;
    for (const inner of inside) {
      if (this.isClaimed(inner, destination.vrf)) unclaimed = space.minus(unclaimed, space.toPrefix(inner.prefix));
    }
    const mapped = destination.loopbacks.size > 0 ? [] : destinationsWithin(this.mapped, destination.prefix);
    for (const { prefix, vrf } of mapped) {
      if (vrf === destination.vrf && prefix.length > destination.prefix.length)
        unclaimed = space.minus(unclaimed, space.toPrefix(prefix));
    }
    unclaimed = space.or(unclaimed, kept);
    const pieces = [...destination.loopbacks].map(([address, ports]) => ({
      packets: space.and(unclaimed, space.toPrefix(hostPrefix(address))),
      prefix: prefixes.holding(address)[0].prefix,
      receivers: ports.map(({ id }) => id),
    }));
    let hosts = destination.exits.length > 0 ? space.and(unclaimed, this.hostsOf(destination)) : NO_PACKETS;
    if (isMapped(destination)) hosts = space.and(unclaimed, space.toPrefix(destination.prefix));
    for (const { packets } of pieces) hosts = space.minus(hosts, packets);
    // Backwards, each prefix comes before those around it.
    for (const { prefix } of hosts === NO_PACKETS ? [] : inside.reverse()) {
      const packets = space.and(hosts, space.toPrefix(prefix));
      hosts = space.minus(hosts, packets);
      pieces.push({ packets, prefix, receivers: [] });
    }
    pieces.push({ packets: hosts, prefix: destination.prefix, receivers: [] });
    return pieces.filter(({ packets }) => packets !== NO_PACKETS);
  }

  private isClaimed({ prefix, connected }: KnownPrefix, vrf: string): boolean {
    return connected.some((port) => port.node.vrf.name === vrf) || this.claimed.has(destinationName(prefix, vrf));
  }

  /** All but the network and broadcast addresses (RFC 3021 spares a /31) and the routers' own. */
  private hostsOf({ prefix, outside, exits }: Destination): PacketSet {
    const { space } = this;
    const last = lastAddress(prefix);
    if (outside) return space.minus(space.toPrefix(prefix), space.toPrefix(NOT_UNICAST));
    if (last === prefix.address) return space.toPrefix(prefix);
    const margin = familyOf(last) === 4 && prefix.length < 31 ? 1n : 0n;
    const own = exits.flatMap(({ config }) => [...config.addresses, ...config.gateways]);
    let hosts = NO_PACKETS;
    let first = prefix.address + margin;
    for (const taken of [...own.map(({ address }) => address).sort(compareAddresses), last - margin + 1n]) {
      if (taken < first || taken > last - margin + 1n) continue;
      if (taken > first) hosts = space.or(hosts, space.toRange(first, taken - 1n));
      first = taken + 1n;
    }
    return hosts === NO_PACKETS ? space.toRange(prefix.address + margin, last - margin) : hosts;
  }

  private byFilter(
    destination: Destination,
    packets: PacketSet,
    exits: readonly Port[],
    mayTake?: (arc: number) => boolean,
  ): Part[] {
    const { space } = this;
    let parts: Part[] = [{ packets, blockedArcs: [], closedExits: [] }];
    const refine = (permitted: PacketSet, deny: (part: Part) => Partial<Part>) => {
      if (permitted === packets) return;
      parts = parts
        .flatMap((part) => [
          { ...part, packets: space.and(part.packets, permitted) },
          { ...part, ...deny(part), packets: space.minus(part.packets, permitted) },
        ])
        .filter((part) => part.packets !== NO_PACKETS);
      if (parts.length <= MAX_CLASSES_PER_DESTINATION) return;
      const message = `Filters split the traffic to ${destination.name} into more than ${MAX_CLASSES_PER_DESTINATION} classes. Check the network in parts, with "networks" in .respec.yml.`;
      throw new InputError({ code: "too-many-classes", message });
    };
    for (const { id, config } of exits) {
      refine(
        this.permitted(filterAt(config, "out", familyOf(destination.prefix.address))?.filter, destination, packets),
        (part) => ({
          closedExits: [...part.closedExits, id],
        }),
      );
    }
    const arcsByPermitted = new Map<PacketSet, number[]>();
    for (const [filter, all] of this.arcsByFilter) {
      const arcs = mayTake ? all.filter(mayTake) : all;
      if (arcs.length === 0) continue;
      const permitted = this.permitted(filter, destination, packets);
      if (permitted !== packets) for (const arc of arcs) append(arcsByPermitted, permitted, arc);
    }
    for (const [permitted, arcs] of arcsByPermitted)
      refine(permitted, (part) => ({ blockedArcs: [...part.blockedArcs, ...arcs] }));
    return parts;
  }

  private permitted(filter: PacketFilter | undefined, { prefix }: Destination, packets: PacketSet): PacketSet {
    return filter?.family === familyOf(prefix.address) ? this.space.permitted(filter.entries, packets) : packets;
  }
}

/** In each VRF, the most specific destination that holds the address. */
export function destinationsHolding({ destinations, prefixes }: Network, address: Address): Destination[] {
  const found = new Map<string, Destination | undefined>();
  for (const { prefix, connected } of prefixes.holding(address)) {
    for (const one of destinationsAt(destinations, prefix)) if (!found.has(one.vrf)) found.set(one.vrf, one);
    for (const { node } of connected) if (!found.has(node.vrf.name)) found.set(node.vrf.name, undefined);
  }
  return [...found.values()].filter((destination) => destination !== undefined);
}

/** The class of one packet, which counts as delivered at the given destinations or wherever its address is. */
export function classOfPacket(network: Network, packet: Packet, only?: Destination): TrafficClass {
  const routed = routedOf(network, packet, only);
  const builder = familyOf(packet.dst) === 4 ? stageBuilderOf(network) : undefined;
  return builder ? { ...routed, stages: builder.build({ packet, routed, destination: only }) } : routed;
}

const stageBuilderOf = (network: Network): StageBuilder | undefined =>
  network.ports.some(redirects) ? new StageBuilder(network, (packet) => routedOf(network, packet)) : undefined;

function routedOf(network: Network, packet: Packet, only?: Destination): Routed {
  const destinations = only ? [only] : destinationsHolding(network, packet.dst);
  const owners = only ? only.loopbacks.get(packet.dst) : network.portsByAddress.get(packet.dst);
  const exits = destinations.flatMap((destination) => destination.exits);
  const sends = (port: Port) => passes(port.config, "out", packet);
  const ids = (list: readonly { id: number }[]) => list.map(({ id }) => id);
  return {
    prefix: network.prefixes.holding(packet.dst)[0]?.prefix ?? hostPrefix(packet.dst),
    receivers: ids(owners?.filter((port) => port.up) ?? []),
    exits: ids(exits.filter(sends)),
    closedExits: ids(exits.filter((port) => !sends(port))),
    blockedArcs: ids(network.filteredArcs.filter(({ from, to }) => !sends(from) || !passes(to.config, "in", packet))),
    ...attachmentOf(
      network,
      destinations.find(({ host }) => host),
    ),
    attached: only ? attachedNodes(only) : [],
  };
}
