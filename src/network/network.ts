import type { Cabling } from "../model/cabling.ts";
import type { Device } from "../model/device.ts";
import { type BgpGraph, buildBgpGraph } from "./bgp-graph.ts";
import { buildTopology } from "./build-topology.ts";
import { type Destination, findDestinations } from "./destinations.ts";
import { withExpectedRoutes } from "./expected-routes.ts";
import type { Assumptions } from "./failure-model.ts";
import { buildOspfGraph, type OspfGraph } from "./ospf-graph.ts";
import { PrefixIndex } from "./prefix-index.ts";
import { redirectedSessions, splitPools, withMappedAddresses } from "./redirection.ts";
import type { Arc, FixedLinks, Topology } from "./topology.ts";
import { Tunnels } from "./tunnels.ts";

/** What a network is built from. */
export interface Inventory {
  readonly devices: readonly Device[];
  readonly cabling?: Cabling | undefined;
}

/** All that follows from the devices before anything fails. Never changed once built. */
export interface Network extends Topology, Inventory {
  readonly fixed: FixedLinks;
  readonly ospf: OspfGraph;
  readonly bgp: BgpGraph;
  /** Their ports and arcs end `ports` and `arcs`. */
  readonly tunnels: Tunnels;
  /** The arcs that have a packet filter at an end. */
  readonly filteredArcs: readonly Arc[];
  readonly prefixes: PrefixIndex;
  readonly destinations: readonly Destination[];
}

export function buildNetwork(devices: readonly Device[], fixed: Assumptions = {}, cabling?: Cabling): Network {
  const topology = buildTopology(devices, fixed, cabling);
  const [bgp, announcements] = withExpectedRoutes(buildBgpGraph(topology), fixed.peers ?? []);
  const prefixes = new PrefixIndex(topology, announcements);
  const tunnels = new Tunnels(topology, bgp.sessions);
  const arcs = topology.arcs.concat(tunnels.arcs);
  return {
    ...topology,
    ports: topology.ports.concat(tunnels.ports),
    arcs,
    filteredArcs: arcs.filter(
      ({ from, to }) => from.config.outFilter ?? to.config.inFilter ?? from.config.outFilter6 ?? to.config.inFilter6,
    ),
    tunnels,
    devices,
    fixed,
    cabling,
    ospf: buildOspfGraph(topology),
    bgp,
    prefixes,
    destinations: withMappedAddresses(topology, findDestinations(topology, prefixes)),
    gaps: [...topology.gaps, ...splitPools(topology), ...redirectedSessions(topology, bgp.peerings)],
  };
}
