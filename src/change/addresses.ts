/** Changes of address whose effect depends on hosts and outside gateways, of which there are no configs. */
import { groupBy } from "../model/collections.ts";
import { filterAt } from "../model/device.ts";
import { exitOf } from "../network/destinations.ts";
import type { Network } from "../network/network.ts";
import { segmentOf } from "../network/stretches.ts";
import type { Port } from "../network/topology.ts";
import { type Address, familyOf, formatAddress, widthOf } from "../packets/address.ts";
import { isLinkLocal } from "../packets/link-local.ts";
import type { PacketSpace } from "../packets/packet-space.ts";
import { containsAddress, formatPrefix } from "../packets/prefix.ts";
import type { Unchecked } from "./report.ts";
import { overlap, successorOf } from "./succession.ts";

const answersFor = ({ config }: Port, address: Address): boolean =>
  [...config.addresses, ...config.gateways].some((own) => own.address === address);

/** Hosts use a virtual address where their subnet has one, and otherwise a router's own. */
function lostGateways(base: Network, head: Network): Unchecked[] {
  const same = new Map(head.destinations.map((destination) => [destination.name, destination]));
  return base.destinations.flatMap(({ name, prefix, outside, exits }) => {
    const now = outside || exits.length === 0 ? [] : ((same.get(name) ?? successorOf(base, head, name))?.exits ?? []);
    const family = familyOf(prefix.address);
    const virtual = exits.some(({ config }) => config.gateways.some(({ address }) => familyOf(address) === family));
    // The virtual address of an IPv6 group is often link-local.
    const isOnSubnet = (address: Address) =>
      containsAddress(prefix, address) || (virtual && family === 6 && isLinkLocal(address));
    return (now.length > 0 ? exits : []).flatMap(({ node, config }) => {
      const staying = now.filter((port) => port.node.name === node.name);
      // A router that stays on the subnet must keep its virtual addresses, or the group loses a member.
      const heirs = virtual && staying.length > 0 ? staying : now;
      const gateways: readonly { address: Address; line: number }[] = virtual ? config.gateways : config.addresses;
      return gateways
        .filter(({ address }) => isOnSubnet(address) && !heirs.some((port) => answersFor(port, address)))
        .map(({ address, line }): Unchecked => {
          const reason = `${node.name} no longer answers for ${formatAddress(address)}, and the gateways that hosts use are not known`;
          return { file: node.device.file, line, side: "base", reason, blocking: true };
        });
    });
  });
}

/** Two ports with one address may be an anycast gateway, separate LANs or a mistake. */
function newDuplicates(base: Network, head: Network): Unchecked[] {
  const byVrf = ({ portsByAddress }: Network, address: Address) =>
    groupBy(
      (portsByAddress.get(address) ?? []).filter(({ up }) => up),
      ({ node }) => node.vrf.name,
    );
  const shared: Address[] = [];
  head.portsByAddress.forEach(({ length }, address) => void (length > 1 && shared.push(address)));
  return shared.flatMap((address) =>
    [...byVrf(head, address)].flatMap(([vrf, ports]): Unchecked[] => {
      const old = byVrf(base, address).get(vrf) ?? [];
      if (ports.length <= Math.max(old.length, 1) || ports.every(({ config }) => config.loopback)) return [];
      // The gateways of a stretched subnet share their address by design.
      if (ports.every(segmentOf)) return [];
      if (isLinkLocal(address) && !ports.some(({ arcs }) => arcs.some(({ to }) => ports.includes(to)))) return [];
      const added = ports.findLast((port) => !old.some(({ name }) => name === port.name)) ?? ports[0];
      const other = ports.find((port) => port !== added) as Port;
      const line = added.config.addresses.find((own) => own.address === address)?.line;
      const reason = `${other.name} has the address ${formatAddress(address)} too, and which of them hosts reach is not known`;
      return [{ file: added.node.device.file, line, reason, blocking: true }];
    }),
  );
}

const routesOut = ({ nodes }: Network) =>
  nodes.flatMap((node) =>
    node.vrf.staticRoutes.flatMap((route) =>
      route.nextHop !== undefined && exitOf(node, route) ? { node, route } : [],
    ),
  );

/** Any gateway outside the network is taken to deliver, so the model cannot tell one from another. */
function replacedNextHops(base: Network, head: Network): Unchecked[] {
  const [before, after] = [base, head].map(routesOut);
  type RouteOut = (typeof before)[number];
  const alike = (a: RouteOut, b: RouteOut) =>
    a.node.vrf.name === b.node.vrf.name && overlap(a.route.prefix, b.route.prefix);
  const onlyIn = (side: RouteOut[], other: RouteOut[]) => {
    const key = ({ route: { prefix, nextHop } }: RouteOut) => `${prefix.address}/${prefix.length} ${nextHop}`;
    const shared = new Set(other.map(key));
    return side.filter((one) => !shared.has(key(one)));
  };
  const dropped = onlyIn(before, after);
  return onlyIn(after, before).flatMap((now): Unchecked[] => {
    const replaced = dropped.filter((old) => alike(old, now));
    if (replaced.length === 0 || replaced.some(({ route }) => route.nextHop === now.route.nextHop)) return [];
    const [from, to] = [replaced[0], now].map(({ route }) => formatAddress(route.nextHop as Address));
    const reason = `the next hop ${to} replaces ${from}, and gateways outside the network are not modelled`;
    return [{ file: now.node.device.file, line: now.route.line, reason, blocking: true }];
  });
}

/** A link with fewer host bits has no room to speak of for hosts. */
const ROOMY = 4;

/** A subnet that routers share is a link and no destination, but it may have hosts that no config shows. */
function filteredLinks(base: Network, head: Network, space: PacketSpace): Unchecked[] {
  const roomy = head.subnets.filter(
    ({ prefix, transit }) => transit && widthOf(familyOf(prefix.address)) - prefix.length >= ROOMY,
  );
  if (roomy.length === 0) return [];
  const oldPorts = new Map(base.ports.map((port) => [port.name, port]));
  return roomy.flatMap(({ prefix, ports }) => {
    const family = familyOf(prefix.address);
    return ports.flatMap(({ name, node, config }): Unchecked[] => {
      const old = oldPorts.get(name)?.config;
      if (!old) return [];
      const [was, is] = [old, config].map((port) => filterAt(port, "out", family));
      const reaching = (applied: typeof was) =>
        applied ? space.permitted(applied.filter.entries, space.toPrefix(prefix)) : space.toPrefix(prefix);
      if (was === is || reaching(was) === reaching(is)) return [];
      const reason = `the filter toward ${formatPrefix(prefix)} changed, and hosts on a link between routers are not known`;
      return [{ file: node.device.file, line: (is ?? config).line, reason, blocking: true }];
    });
  });
}

/** Hosts hear only the frames of their own VLAN, and the switch or host at the far end has no config here. */
function retaggedPorts(base: Network, head: Network): Unchecked[] {
  const faces = (port: Port) => port.up && port.edge && port.config.parent !== undefined;
  const placesOf = ({ node, config }: Port) =>
    config.addresses.map(({ subnet }) => `${node.name} ${config.parent} ${formatPrefix(subnet)}`);
  const tags = new Map(base.ports.filter(faces).flatMap((port) => placesOf(port).map((at) => [at, port.config.tag])));
  return head.ports.filter(faces).flatMap((port): Unchecked[] => {
    if (!placesOf(port).some((at) => tags.has(at) && tags.get(at) !== port.config.tag)) return [];
    const reason = `the VLAN tag of ${port.name} changed, and the one that its hosts use is not known`;
    return [{ file: port.node.device.file, line: port.config.line, reason, blocking: true }];
  });
}

const FINDERS = [lostGateways, retaggedPorts, newDuplicates, replacedNextHops, filteredLinks];

export const addressesNotJudged = (base: Network, head: Network, space: PacketSpace): Unchecked[] =>
  base === head ? [] : FINDERS.flatMap((find) => find(base, head, space));
