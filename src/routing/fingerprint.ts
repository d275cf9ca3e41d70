/**
 * A hash of everything that a class's forwarding depends on, in any scenario, and of nothing else: no names, lines or
 * secrets, and not the prefix itself unless it matters. Classes with one fingerprint have one result.
 * It follows the simulator's own dependencies, and hashes the shared structure once.
 */

import { memo } from "../model/collections.ts";
import type { IsisInterface } from "../model/isis.ts";
import { describeRedundancy } from "../network/layer2/describe.ts";
import type { Network } from "../network/network.ts";
import type { KnownPrefix } from "../network/prefix-index.ts";
import type { Arc, Port } from "../network/topology.ts";
import { prefixesOf, type TrafficClass } from "../network/traffic.ts";
import type { Address } from "../packets/address.ts";
import { isSteady, type LocalRoute } from "./local-routes.ts";
import { digest, meaningOf } from "./meaning.ts";
import type { Planner, PrefixPlan } from "./plan.ts";
import type { Describer } from "./protocol-plan.ts";
import { DEPTH } from "./simulator.ts";
import { Tape } from "./tape.ts";
import { describeGre, describeTransit } from "./transit-fingerprint.ts";

const portShape = ({ node, links, arcs, config }: Port): string =>
  `${node.id}/${config.gre ? meaningOf(config.gre) : listed(links)}/${arcs.length === 1 ? arcs[0].id : arcs.map(({ id }) => id)}`;

/** Most lists have one number, and that is much faster to print by itself. */
const listed = (numbers: readonly number[]) => (numbers.length === 1 ? numbers[0] : numbers.join());

function describeArcs(arcs: readonly Arc[]): string {
  const tape = new Tape();
  for (let i = 0; i < arcs.length; i++) {
    const { from, to, links } = arcs[i];
    tape.numbers.push(from.node.id, to.node.id, tape.list(links));
  }
  return tape.describe();
}

function describeLinkedPorts(ports: readonly Port[]): string {
  const tape = new Tape();
  for (let i = 0; i < ports.length; i++) {
    const port = ports[i];
    const { node, links, arcs, address, config } = port;
    if (arcs.length === 0) continue;
    const { addresses, gateways, ipv6, linkLocal, gre } = config;
    const isPlain =
      arcs.length === 1 &&
      addresses.length === 1 &&
      addresses[0].address === address &&
      gateways.length === 0 &&
      (port.linkLocal ?? ipv6 ?? linkLocal ?? gre) === undefined;
    const rest = isPlain
      ? arcs[0].id
      : tape.text(
          `${portShape(port)} ${port.linkLocal} ${ipv6} ${linkLocal} ${addresses.map((own) => own.address)} ${gateways.map(meaningOf)}`,
        );
    tape.numbers.push(node.id, tape.list(links), tape.address(address), rest);
  }
  return tape.describe();
}

const levelsOf = (isis: IsisInterface | undefined): string =>
  `${isis?.process} ${isis?.levels.map(({ level }) => level)}`;

const processesOn = ({ config: { ospf, ospf6, isis, isis6, eigrp, rip } }: Port): string =>
  `${ospf?.process} ${ospf6?.process} ${levelsOf(isis)} ${levelsOf(isis6)} ${eigrp?.map(({ process }) => process)} ${rip?.process}`;

export class Fingerprints {
  private readonly network: Network;
  private readonly parts = new Map<unknown, string>();

  constructor(private readonly planner: Planner) {
    this.network = planner.network;
  }

  of(trafficClass: TrafficClass): string {
    const { ports } = this.network;
    const { receivers, exits, closedExits, blockedArcs, attached } = trafficClass;
    const plans = prefixesOf(this.network, trafficClass).map((known) => this.planner.plan(known));
    // Nodes that deliver in every scenario: how they do so makes no difference.
    const final = new Set(receivers.filter((id) => ports[id].links.length === 0).map((id) => ports[id].node.id));
    for (const [node, routes] of plans[0]?.local ?? []) {
      const connected = routes.filter((route) => !route.config);
      const delivers = (route: LocalRoute) => isSteady(route) && exits.includes(route.port?.id as number);
      if (connected.length === 1 && delivers(connected[0])) final.add(node);
    }
    const role = ({ id, node }: Port) =>
      final.has(node.id) ? "" : `${exits.includes(id)} ${closedExits.includes(id)}`;
    const owners = [...final, ...[...exits, ...closedExits].map((id) => ports[id].node.id)];
    const hasRole = ({ local, crossesVrfs }: PrefixPlan) => crossesVrfs || owners.some((node) => local.has(node));
    const tables = plans
      .filter(({ local, protocols }) => protocols.length > 0 || [...local.keys()].some((node) => !final.has(node)))
      .map((plan) =>
        hasRole(plan) ? this.table(plan, DEPTH, role) : this.part(plan, () => [this.table(plan, DEPTH)]),
      );
    const unsteady = receivers.map((id) => ports[id]).filter(({ node }) => !final.has(node.id));
    const ends = [[...final].sort((a, b) => a - b), unsteady.map(portShape), blockedArcs, attached].join(";");
    // A route from an outside peer leads to the peer's port, which may or may not deliver.
    const gates = plans.some(({ bgp }) => bgp?.origins.some(({ speaker }) => speaker.outside))
      ? [exits, closedExits].map((ids) =>
          ids.map((id) => `${ports[id].node.id} ${ports[id].config.canonicalName}`).join(),
        )
      : [];
    const transit = describeTransit(this.network, trafficClass, this.describer(DEPTH));
    return digest([this.topology(), ends, transit, ...gates, ...tables].join("\n"));
  }

  private describer(depth: number): Omit<Describer, "plan"> {
    return {
      depth,
      part: (key, lines) => this.part(key, lines),
      prefix: (known, at) => (at < 0 ? "" : this.inner(known, at)),
      address: (address, at) => this.address(address, at),
      port: portShape,
    };
  }

  private part(key: unknown, describe: () => unknown[]): string {
    return memo(this.parts, key, () => digest(describe().join("\n")));
  }

  private topology(): string {
    const { nodes, arcs, ports } = this.network;
    return this.part("topology", () => [
      nodes.map(
        ({ router, vrf }) =>
          `${router} ${vrf.resolvesViaDefault.static} ${vrf.resolvesViaDefault.bgp} ${meaningOf(vrf.resolvesViaDefault6 ?? {})} ${vrf.resolvesBy && meaningOf(vrf.resolvesBy)}`,
      ),
      describeArcs(arcs),
      ...describeRedundancy(this.network),
      ...describeGre(this.network, this.describer(DEPTH)),
      describeLinkedPorts(ports),
    ]);
  }

  private table(plan: PrefixPlan, depth: number, role: (port: Port) => string = () => ""): string {
    const describer: Describer = { plan, ...this.describer(depth) };
    const dynamic = plan.protocols.map((protocol) => `${protocol.name} ${protocol.describe(describer)}`).join("\n");
    const byInterface = dynamic.includes('"interface"');
    const local = [...plan.local.values()].flat().map((route) => {
      const { node, home, distance, config, port, recursive, tag } = route;
      const shape = port && `${portShape(port)} ${role(port)} ${processesOn(port)} ${byInterface && port.config.name}`;
      const resolves = recursive && !isSteady(route) && config?.nextHop !== undefined;
      const below = resolves && `${meaningOf(plan.prefix)} ${this.address(config.nextHop as Address, depth - 1)}`;
      return `${node.id} ${home.id} ${distance} ${config?.metric} ${config?.communities} ${config?.private} ${tag} ${config?.nextHop} ${recursive} ${shape} ${below}`;
    });
    return `${local.join(";")}\n${plan.barred} ${plan.contested} ${plan.entangled.map(({ name }) => name)} ${plan.orderDependent} ${plan.disputed}\n${dynamic}`;
  }

  private inner(known: KnownPrefix, depth: number): string {
    const prefix = meaningOf(known.prefix);
    // Which port a hop leaves by decides whether it delivers, so here ports keep their identity.
    const identity = (port: Port) => port.config.canonicalName;
    return this.part(`table ${prefix} ${depth}`, () => [prefix, this.table(this.planner.plan(known), depth, identity)]);
  }

  private address(address: Address, depth: number): string {
    if (depth < 0) return "";
    const { prefixes, portsByAddress } = this.network;
    return this.part(`address ${address} ${depth}`, () => [
      address,
      (portsByAddress.get(address) ?? []).filter((port) => port.up).map(portShape),
      ...prefixes.holding(address).map((known) => this.inner(known, depth)),
    ]);
  }
}
