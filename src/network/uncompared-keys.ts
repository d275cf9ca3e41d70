import type { BgpNeighbor } from "../model/bgp.ts";
import { areComparable } from "../model/opaque-keys.ts";
import { containsAddress } from "../packets/prefix.ts";
import type { TopologyGap } from "./layer2/gaps.ts";
import type { Node, Port, Topology } from "./topology.ts";

const REASON = "only one end of this session has its key in type 3, so the keys are taken to be the same";

export function uncomparedKeys(nodes: readonly Node[], portsByAddress: Topology["portsByAddress"]): TopologyGap[] {
  const farPorts = (node: Node, { address, interface: name }: BgpNeighbor): readonly Port[] =>
    address === undefined
      ? node.ports.flatMap(({ config, arcs }) => (config.name === name ? arcs.map(({ to }) => to) : []))
      : (portsByAddress.get(address) ?? []);
  const answers = (far: Node, answer: BgpNeighbor, node: Node) => {
    const { range } = answer;
    return range
      ? node.ports.some(({ config }) => config.addresses.some(({ address }) => containsAddress(range, address)))
      : farPorts(far, answer).some((port) => port.node === node);
  };
  const gaps: TopologyGap[] = [];
  for (const node of nodes) {
    for (const neighbor of node.vrf.bgp?.neighbors.filter(({ password }) => password !== undefined) ?? []) {
      const { password, line } = neighbor;
      for (const { node: far, name } of farPorts(node, neighbor)) {
        const answer = far.vrf.bgp?.neighbors.find(
          (one) => !areComparable(password, one.password) && answers(far, one, node),
        );
        if (!answer) continue;
        const { file, name: device } = node.device;
        const restsOn = [`${password} ${answer.password}`];
        gaps.push({ file, line, reason: REASON, subject: `${device} ${name}`, blocks: "when-new", restsOn });
      }
    }
  }
  return gaps;
}
