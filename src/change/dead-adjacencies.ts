/** Ports that reach each other and both run an IGP, yet do not become neighbours. */
import { eigrpRefusal } from "../network/eigrp-graph.ts";
import { isisRefusal } from "../network/isis-adjacency.ts";
import type { Network } from "../network/network.ts";
import { ospfRefusal } from "../network/ospf-adjacency.ts";
import type { Arc } from "../network/topology.ts";
import type { Fault } from "./report.ts";

export function refusalsOn(arc: Arc): (readonly [protocol: string, reason: string | undefined])[] {
  const { ospf, ospf6, isis, isis6, eigrp } = arc.from.config;
  return [
    ["OSPF", ospf && ospfRefusal(arc, 4)],
    ["OSPFv3", ospf6 && ospfRefusal(arc, 6)],
    ["IS-IS", (isis && isisRefusal(arc, 4)) ?? (isis6 && isisRefusal(arc, 6))],
    ["EIGRP", eigrp && eigrpRefusal(arc)],
  ];
}

const runsIgp = ({ from: { config } }: Arc) =>
  config.ospf ?? config.ospf6 ?? config.isis ?? config.isis6 ?? config.eigrp;

export const deadAdjacencies = ({ arcs }: Network): Fault[] =>
  arcs.filter(runsIgp).flatMap((arc) => {
    const { from, to } = arc;
    if (from.name > to.name) return [];
    return refusalsOn(arc).flatMap(([protocol, reason]): Fault[] => {
      if (!reason) return [];
      const subject = `${protocol} between ${from.name} and ${to.name}`;
      return [{ kind: "dead-adjacency", subject, reason, file: from.node.device.file, line: from.config.line }];
    });
  });
