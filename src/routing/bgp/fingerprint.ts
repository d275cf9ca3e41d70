import type { BgpNeighborFamily } from "../../model/bgp.ts";
import type { InterfaceAddress } from "../../model/device.ts";
import type { Speaker } from "../../network/bgp-graph.ts";
import type { Endpoint } from "../../network/bgp-peerings.ts";
import type { Network } from "../../network/network.ts";
import type { Address } from "../../packets/address.ts";
import { NONE } from "../attributes.ts";
import { prefixesOf } from "../conditions.ts";
import type { LocalPlan } from "../local-routes.ts";
import { meaningOf } from "../meaning.ts";
import type { Describer } from "../protocol-plan.ts";
import { Tape } from "../tape.ts";
import { setsOf } from "../transfer.ts";
import { describeTunnels } from "../tunnelling.ts";
import { transfersOf } from "./origins.ts";
import type { BgpPlan } from "./plan.ts";
import type { SessionPolicies } from "./session-policies.ts";

export function describeBgp(network: Network, plan: BgpPlan, describer: Describer): string {
  const { depth } = describer;
  const parts = [
    `${plan.family}`,
    describer.part("bgp", () => graph(network)),
    describer.part(plan.policies, () => sessionPolicies(plan.policies, describer)),
    ...plan.origins.map(({ speaker, rules, aggregate, host }) => {
      const hosts = host && `${describer.port(host.port)} ${meaningOf([host.communities, host.label])}`;
      const contributors = aggregate?.contributors.map((known) => describer.prefix(known, depth));
      return `${speaker.id} ${meaningOf([rules, aggregate?.inherits, aggregate?.distance, aggregate?.fromTable, aggregate?.worstOrigin, aggregate?.transfer])} ${contributors} ${hosts}`;
    }),
    ...plan.origins.flatMap(({ speaker }) => (speaker.outside ? outsideEnds(speaker, describer) : [])),
    ...prefixesOf(plan.conditions, network.prefixes).map((known) => describer.prefix(known, depth - 1)),
  ];
  if (plan.usesUnderlay && depth > 0) {
    if (plan.sendsBackups && network.tunnels.arcs.length > 0) parts.push(describeTunnels(network, describer));
    // Whether it is some route's own next hop.
    if (network.portsByAddress.has(plan.host ?? -1n)) parts.push(`${plan.host}`);
    parts.push(
      describer.part(`peerings ${depth}`, () => peerings(network, describer)),
      ...nextHops(plan, describer.plan.local).map((hop) => describer.address(hop, depth - 1)),
    );
  }
  return parts.join("\n");
}

const outsideEnds = ({ outgoing }: Speaker, describer: Describer): string[] =>
  outgoing.map(({ sender, senderAddress }) => {
    const port = sender && describer.port(sender.port);
    return `${port} ${describer.address(senderAddress, describer.depth - 1)}`;
  });

/** The next hops that a route may carry, other than the addresses of sessions. */
function nextHops({ origins, policies }: BgpPlan, local: LocalPlan): Address[] {
  const sets = [...policies.flatMap((policy) => policy?.sets ?? []), ...setsOf(origins.flatMap(transfersOf))];
  const kept = origins.flatMap(({ speaker: { node }, takesDynamic }) => [
    ...(local.get(node.id) ?? []).flatMap(({ config }) => config?.nextHop ?? []),
    ...(takesDynamic ? node.arcs.map(({ to }) => to.address) : []),
  ]);
  return [...new Set([...kept, ...sets.flatMap((set) => (set.kind === "next-hop" ? set.address : []))])];
}

function graph({ bgp: { speakers, sessions } }: Network): unknown[] {
  const tape = new Tape();
  // A network has few distinct settings, and a router's neighbours mostly have the same.
  const lastFamily: (BgpNeighborFamily | undefined)[] = speakers.map(() => undefined);
  const lastNumber = new Int32Array(speakers.length);
  const numberOf = ({ id }: Speaker, family: BgpNeighborFamily): number => {
    const last = lastFamily[id];
    if (last !== family && !(last && isAlike(last, family))) lastNumber[id] = tape.text(settingsOf(family));
    lastFamily[id] = family;
    return lastNumber[id];
  };
  const addEnd = (end: Endpoint | undefined) => {
    if (!end) return tape.numbers.push(0, -1, 0);
    const { localAs, clusterId } = end.neighbor;
    const own = (localAs ?? clusterId) === undefined ? 0 : tape.text(JSON.stringify([clusterId, localAs]));
    return tape.numbers.push(tape.address(end.address), end.asn, own);
  };
  for (let i = 0; i < sessions.length; i++) {
    const { from, to, kind, arc, peering, sender, receiver, sending, receiving, overlay } = sessions[i];
    tape.numbers.push(
      from.id,
      to.id,
      tape.text(kind),
      overlay ? tape.text(`${overlay.rd}`) : 0,
      arc,
      peering?.id ?? Number.POSITIVE_INFINITY,
      tape.list(receiver?.port.config.addresses.map(lengthOf) ?? NONE),
      numberOf(from, sending),
      numberOf(to, receiving),
    );
    addEnd(sender);
    addEnd(receiver);
  }
  return [
    tape.describe(),
    ...speakers.map(
      ({
        node,
        clusterIds,
        process: { neighbors, networks, aggregates, redistributions, vpn, vpn6, overlays, line, ...settings },
      }) => `${node.id} ${JSON.stringify(settings)} ${clusterIds}`,
    ),
  ];
}

const lengthOf = ({ subnet }: InterfaceAddress): number => subnet.length;

/** True only if `settingsOf` gives the same for both. */
function isAlike(a: BgpNeighborFamily, b: BgpNeighborFamily): boolean {
  let key: keyof BgpNeighborFamily;
  for (key in a) if (a[key] !== b[key] && key !== "importPolicies" && key !== "exportPolicies") return false;
  for (key in b) if (!(key in a)) return false;
  return true;
}

/** All but its policies. */
export function settingsOf({
  importPolicies,
  exportPolicies,
  defaultOriginate,
  unsuppress,
  prefixLimit,
  ...settings
}: BgpNeighborFamily) {
  return JSON.stringify(settings);
}

const sessionPolicies = (policies: SessionPolicies, describer: Describer): unknown[] =>
  policies.map((policy) => {
    const changes = policy && policy.in.length + policy.out.length > 0;
    if (!changes) return policy ? Number(policy.generated) : "";
    return describer.part(policy, () => [meaningOf([policy.generated, policy.out, policy.in])]);
  });

const peerings = ({ bgp, ports }: Network, describer: Describer): unknown[] => [
  ...bgp.peerings.flatMap(({ ends }) =>
    ends.map(
      ({ address, initiates, followsRoute, port, neighbor }) =>
        `${initiates} ${followsRoute} ${describer.port(port)} ${neighbor.ttl} ${neighbor.minTtl} ${describer.address(address, describer.depth - 1)}`,
    ),
  ),
  describer.part("filters", () =>
    ports
      .filter(({ arcs }) => arcs.length > 0)
      .map(({ config }) => meaningOf([config.inFilter, config.outFilter, config.inFilter6, config.outFilter6])),
  ),
];
