/** BGP's speakers, and the sessions over which routes pass between them. */
import type { BgpNeighbor, BgpNeighborFamily, BgpProcess } from "../model/bgp.ts";
import { groupBy, memo } from "../model/collections.ts";
import type { BgpOverlay, Plane } from "../model/overlay.ts";
import type { Community } from "../model/route-policy.ts";
import { type Address, compareAddresses } from "../packets/address.ts";
import { leaksAmong, onlyImported } from "./bgp-leaks.ts";
import { type Endpoint, findPeerings, type Peering } from "./bgp-peerings.ts";
import type { Node, Topology } from "./topology.ts";

export interface Speaker {
  readonly id: number;
  readonly node: Node;
  readonly process: BgpProcess;
  /** Set for the speaker that holds a plane's routes for all of a router's VRFs. It installs none. */
  readonly plane: Plane | undefined;
  /** It stands for a neighbour outside the network. Its node is that of the router that it peers with. */
  readonly outside?: boolean;
  /** Its own, and those that it has for single neighbours. */
  readonly clusterIds: readonly number[];
  /** By rising address of the sender. */
  readonly incoming: Session[];
  readonly outgoing: Session[];
}

/** `member`: between two member ASes of a confederation. `leak`: inside a router, by route target. */
export type SessionKind = "external" | "member" | "internal" | "leak";

/** The routes of one family, in one direction. */
export interface Session {
  readonly id: number;
  readonly from: Speaker;
  readonly to: Speaker;
  readonly kind: SessionKind;
  readonly senderAddress: Address;
  readonly sending: BgpNeighborFamily;
  readonly receiving: BgpNeighborFamily;
  /** From receiver to sender, where they peer on a shared subnet. Otherwise -1, and a peering needs routes. */
  readonly arc: number;
  /** A leak has none of these three. */
  readonly peering: Peering | undefined;
  readonly sender: Endpoint | undefined;
  readonly receiver: Endpoint | undefined;
  /** For a leak between a VRF and a plane. */
  readonly overlay: BgpOverlay | undefined;
  /** For a leak out of a plane, the route targets that it takes. */
  readonly targets: readonly Community[] | undefined;
  /** How many paths it carries (RFC 7911). */
  readonly paths: number;
  /** Whether it does more to an AS path than put the sender's own AS before it. */
  readonly rewritesPath: boolean;
}

export interface Outsider {
  readonly node: Node;
  readonly neighbor: BgpNeighbor;
  /** For a range of neighbours, its first address. Undefined for one that is named by its interface. */
  readonly address: Address | undefined;
}

export interface BgpGraph {
  readonly speakers: readonly Speaker[];
  readonly speakerAt: readonly (Speaker | undefined)[];
  /** By `router plane`. */
  readonly hubs: ReadonlyMap<string, Speaker>;
  readonly sessions: readonly Session[];
  readonly peerings: readonly Peering[];
  /** Neighbours that may be routers with no config here. They send only what the settings expect. */
  readonly outsiders: readonly Outsider[];
}

export const evpnSpeakerOf = ({ hubs }: BgpGraph, { router }: Node): Speaker | undefined => hubs.get(`${router} evpn`);

export function speakerOf(id: number, node: Node, process: BgpProcess, plane: Plane | undefined): Speaker {
  const forNeighbors = process.neighbors.map(({ clusterId }) => clusterId).filter((id) => id !== undefined);
  const clusterIds = [...new Set([process.clusterId, ...forNeighbors])];
  return { id, node, process, plane, clusterIds, incoming: [], outgoing: [] };
}

export function buildBgpGraph(topology: Topology): BgpGraph {
  const speakers: Speaker[] = [];
  const speakerAt = topology.nodes.map((node) => {
    const process = node.vrf.bgp;
    if (process) speakers.push(speakerOf(speakers.length, node, process, undefined));
    return process && speakers.at(-1);
  });
  const peerings = speakers.length > 0 ? findPeerings(topology, speakerAt) : [];
  const sessions: Session[] = [];
  const add = (session: Session) => {
    sessions.push(session);
    session.from.outgoing.push(session);
    session.to.incoming.push(session);
  };
  const outsiders = speakers.flatMap((one) => outsidersOf(one, topology));
  const hubs = new Map<string, Speaker>();
  const inPlane = (speaker: Speaker, plane: Plane) =>
    memo(hubs, `${speaker.node.router} ${plane}`, () => {
      const process = { ...speaker.process, advertises: undefined };
      speakers.push(speakerOf(speakers.length, speaker.node, process, plane));
      return speakers[speakers.length - 1];
    });
  const addSessions = (peering: Peering, sender: Endpoint, receiver: Endpoint) => {
    const { families } = sender.neighbor;
    for (let i = 0; i < families.length; i++) {
      const sending = families[i];
      const { family, plane } = sending;
      let receiving = receiver.neighbor.families.find((one) => one.family === family && one.plane === plane);
      if (!receiving) continue;
      const from = plane ? inPlane(sender.speaker, plane) : sender.speaker;
      const to = plane ? inPlane(receiver.speaker, plane) : receiver.speaker;
      if (plane && to.process.keepsOnlyImported?.includes(plane))
        receiving = {
          ...receiving,
          importPolicies: [...receiving.importPolicies, onlyImported(to.node.device, plane)],
        };
      add(sessionOver({ id: sessions.length, from, to, peering, sending, receiving }, sender, receiver));
    }
  };
  peerings.forEach((peering) => {
    addSessions(peering, peering.ends[0], peering.ends[1]);
    addSessions(peering, peering.ends[1], peering.ends[0]);
  });
  for (const { node, neighbor } of outsiders)
    for (const { plane } of neighbor.families) if (plane) inPlane(speakerAt[node.id] as Speaker, plane);
  for (const own of groupBy(speakers, ({ node }) => node.router).values()) {
    for (const leak of own.length > 1 ? leaksAmong(own) : []) {
      const unconnected = { senderAddress: 0n, arc: -1, peering: undefined, sender: undefined, receiver: undefined };
      const paths = leak.from.plane ? ALL_PATHS : 1;
      add({ id: sessions.length, kind: "leak", ...leak, ...unconnected, paths, rewritesPath: false });
    }
  }
  for (const { incoming } of speakers) incoming.sort((a, b) => compareAddresses(a.senderAddress, b.senderAddress));
  return { speakers, speakerAt, hubs, sessions, peerings, outsiders };
}

/** A plane carries the best path of each route distinguisher. */
const ALL_PATHS = Number.POSITIVE_INFINITY;

export function sessionOver(
  {
    id,
    from,
    to,
    peering,
    sending,
    receiving,
  }: Pick<Session, "id" | "from" | "to" | "peering" | "sending" | "receiving">,
  sender: Endpoint,
  receiver: Endpoint,
): Session {
  const isMember = from.process.confederation?.peers.includes(receiver.asn);
  const kind = sender.asn === receiver.asn ? "internal" : isMember ? "member" : "external";
  const renamed = sender.asn !== from.process.asn || receiver.asn !== to.process.asn;
  return {
    id,
    from,
    to,
    kind,
    senderAddress: sender.address,
    sending,
    receiving,
    arc: peering?.outside ? -1 : (receiver.port.arcs.find((arc) => arc.to === sender.port)?.id ?? -1),
    peering,
    sender,
    receiver,
    overlay: undefined,
    targets: undefined,
    paths: from.plane ? ALL_PATHS : receiving.addPath?.receive ? Math.max(sending.addPath?.send ?? 1, 1) : 1,
    rewritesPath: kind === "member" || renamed || Boolean(sending.asOverride || sending.removePrivateAs),
  };
}

function outsidersOf({ node, process }: Speaker, { portsByAddress }: Topology): Outsider[] {
  const leadsInside = (name: string) => node.ports.some(({ config, arcs }) => config.name === name && arcs.length > 0);
  return process.neighbors
    .filter(({ address, interface: name }) => (name ? !leadsInside(name) : !portsByAddress.has(address ?? -1n)))
    .map((neighbor) => ({ node, neighbor, address: neighbor.address ?? neighbor.range?.address }))
    .sort((a, b) => compareAddresses(a.address ?? 0n, b.address ?? 0n));
}
