/** Which results a line that is not modelled could change. */
import { append } from "../model/collections.ts";
import { DEFAULT_VRF, type Gap } from "../model/device.ts";
import { familyOf } from "../packets/address.ts";
import { attachedNodes, type Destination } from "./destinations.ts";
import type { Node, Topology } from "./topology.ts";

export class GapReach {
  /** By router, the routers that it shares a subnet with. */
  private readonly neighbors: readonly (readonly number[])[] = [];
  /** The routers that have gaps, by what those affect. */
  private readonly routers = new Map<Gap["affects"], number[]>();

  constructor(private readonly topology: Topology) {
    const { nodes, arcs } = topology;
    if (nodes.every(({ device }) => device.gaps.length === 0)) return;
    const neighbors = nodes.map(() => new Set<number>());
    for (const { from, to } of arcs) neighbors[from.node.router].add(to.node.router);
    this.neighbors = neighbors.map((set) => [...set]);
    // A customer's router has in its default VRF what its provider's has in another.
    const providers = new Set(
      arcs.flatMap(({ from, to }) =>
        from.node.id !== from.node.router && to.node.id === to.node.router ? from.node.router : [],
      ),
    );
    for (const { id, router, device } of nodes) {
      for (const affects of id === router ? new Set(device.gaps.map((gap) => gap.affects)) : [])
        append(this.routers, affects === "vrfs" && providers.has(id) ? undefined : affects, id);
    }
  }

  /**
   * Tells whether a gap could change a policy toward the destination. One that acts on routes counts wherever its
   * router is connected to the source. One that acts on packets in transit counts for delivery only if a path without
   * a loop can cross its router.
   */
  toward(destination: Destination): (source: Node, delivers: boolean) => boolean {
    const isIpv6 = familyOf(destination.prefix.address) === 6;
    const having = (...kinds: Gap["affects"][]) => kinds.flatMap((kind) => this.routers.get(kind) ?? []);
    const [routing, transit, vrfs] = [
      having(undefined, isIpv6 ? "ipv6" : undefined),
      having("transit"),
      having("vrfs"),
    ];
    if (routing.length + transit.length + vrfs.length === 0) return () => false;
    const targets = attachedNodes(destination).map((node) => this.topology.nodes[node].router);
    const { part, block, head } = this.blocks(targets);
    const [routingIn, transitIn, vrfsIn] = [routing, transit, vrfs].map((ids) => new Set(ids.map((id) => part[id])));
    const crossed = new Set(transit.map((id) => block[id]));
    return ({ router, vrf }, delivers) => {
      // What is not modelled, such as a tunnel, may be the very thing that joins two parts.
      const near = (parts: ReadonlySet<number>) => parts.has(part[router]) || parts.has(0);
      if (near(routingIn) || ((vrf.name !== DEFAULT_VRF || destination.vrf !== DEFAULT_VRF) && near(vrfsIn)))
        return true;
      if (!delivers) return near(transitIn);
      for (let at = router; at < block.length - 1; at = head[block[at]]) if (crossed.has(block[at])) return true;
      return false;
    };
  }

  /**
   * Connected parts and biconnected blocks (Hopcroft and Tarjan, 1973), with the targets joined at one more vertex, whose
   * part is 0. A router's block is that of its link toward that vertex, and a block is left by its `head`.
   */
  private blocks(targets: readonly number[]) {
    const root = this.neighbors.length;
    const next = (at: number) =>
      at === root ? targets : targets.includes(at) ? [...this.neighbors[at], root] : this.neighbors[at];
    const [part, order, low, parent] = [0, 1, 2, 3].map(() => new Int32Array(root + 1).fill(-1));
    const visited: number[] = [];
    for (const [number, start] of [root, ...this.neighbors.keys()].entries()) {
      const open: [at: number, from: number][] = [[start, root]];
      for (let top = open.pop(); top; top = open.pop()) {
        const [at, from] = top;
        if (part[at] >= 0) continue;
        part[at] = number;
        parent[at] = from;
        order[at] = low[at] = visited.push(at) - 1;
        for (const other of next(at)) open.push([other, at]);
      }
    }
    for (const at of visited.toReversed()) {
      for (const other of next(at)) low[at] = Math.min(low[at], parent[other] === at ? low[other] : order[other]);
    }
    const block = new Int32Array(root + 1);
    for (const at of visited) block[at] = low[at] >= order[parent[at]] || parent[at] === root ? at : block[parent[at]];
    return { part, block, head: parent };
  }
}
