import type { CostGraph } from "../../network/cost-graph.ts";
import { Heap } from "../heap.ts";
import { IntList } from "../int-list.ts";
import type { Scenario } from "../scenario.ts";

export const FAR = 0x3fffffff;

/** Working memory that all shortest-path runs of a simulator share. */
export class Workspace {
  readonly suspects = new IntList();
  readonly reopened = new IntList();
  readonly heap = new Heap();
}

/**
 * Each vertex's distance to the nearest seed. After failures it repairs the failure-free distances
 * (Ramalingam and Reps, 1996), which costs only as much as the part that moves.
 */
export class Distances {
  readonly distance: Int32Array;
  readonly seed: Int32Array;
  /** Both arrays above, in one piece. */
  private readonly state: Int32Array;
  private intact: Int32Array | undefined = undefined;

  constructor(
    private readonly graph: CostGraph,
    private readonly scenario: Pick<Scenario, "arcDown" | "failed" | "topology">,
    private readonly workspace: Workspace,
  ) {
    const count = graph.firstEdge.length - 1;
    this.state = new Int32Array(2 * count);
    this.distance = this.state.subarray(0, count);
    this.seed = this.state.subarray(count);
  }

  /** Then come `setSeed` for every vertex that may be a seed, and `solve`. */
  restart(): void {
    if (!this.intact) {
      this.state.fill(FAR);
      return;
    }
    this.state.set(this.intact);
    const { failed, topology } = this.scenario;
    for (let i = 0; i < failed.length; i++) {
      const { arcs } = topology.links[failed[i]];
      for (let j = 0; j < arcs.length; j++) {
        const vertex = this.graph.vertexOfArc[arcs[j].id];
        if (vertex >= 0) this.workspace.suspects.push(vertex);
      }
    }
  }

  setSeed(vertex: number, cost: number): void {
    if (this.seed[vertex] === cost) return;
    this.seed[vertex] = cost;
    this.workspace.suspects.push(vertex);
    this.workspace.reopened.push(vertex);
  }

  solve(keepForRepair: boolean): void {
    this.dropUnsupported();
    this.relax();
    if (keepForRepair && this.scenario.failed.length === 0) this.intact ??= this.state.slice();
  }

  /** Whether the edge out of `vertex` is live and on a shortest path. */
  isTight(vertex: number, edge: number): boolean {
    const { edgeTo, edgeCost, edgeArc } = this.graph;
    return (
      this.distance[edgeTo[edge]] + edgeCost[edge] === this.distance[vertex] && !this.scenario.arcDown[edgeArc[edge]]
    );
  }

  /** The vertex's first tight edge from `edge` on, or -1. One call scans many edges, which is faster than `isTight` for each. */
  nextTight(vertex: number, edge: number): number {
    const { firstEdge, edgeTo, edgeCost, edgeArc } = this.graph;
    const { distance } = this;
    const own = distance[vertex];
    for (let at = edge, end = firstEdge[vertex + 1]; at < end; at++) {
      if (distance[edgeTo[at]] + edgeCost[at] === own && !this.scenario.arcDown[edgeArc[at]]) return at;
    }
    return -1;
  }

  addTightArcs(vertex: number, arcs: IntList): void {
    const { firstEdge, edgeArc } = this.graph;
    for (let edge = firstEdge[vertex], end = firstEdge[vertex + 1]; edge < end; edge++) {
      edge = this.nextTight(vertex, edge);
      if (edge < 0) return;
      arcs.push(edgeArc[edge]);
    }
  }

  hasTightEdge(vertex: number): boolean {
    return this.nextTight(vertex, this.graph.firstEdge[vertex]) >= 0;
  }

  isSeed(vertex: number): boolean {
    return this.seed[vertex] === this.distance[vertex];
  }

  private dropUnsupported(): void {
    const { distance } = this;
    const { suspects, reopened } = this.workspace;
    const { firstEdge, edgeTo, edgeCostBack } = this.graph;
    while (suspects.size > 0) {
      const vertex = suspects.pop();
      const old = distance[vertex];
      if (old === FAR || this.seed[vertex] <= old || this.hasTightEdge(vertex)) continue;
      distance[vertex] = FAR;
      reopened.push(vertex);
      for (let edge = firstEdge[vertex]; edge < firstEdge[vertex + 1]; edge++) {
        if (distance[edgeTo[edge]] === old + edgeCostBack[edge]) suspects.push(edgeTo[edge]);
      }
    }
  }

  private relax(): void {
    const { distance } = this;
    const { heap, reopened } = this.workspace;
    const { arcDown } = this.scenario;
    const { firstEdge, edgeTo, edgeArc, edgeCost, edgeCostBack } = this.graph;
    while (reopened.size > 0) {
      const vertex = reopened.pop();
      let best = this.seed[vertex];
      for (let edge = firstEdge[vertex]; edge < firstEdge[vertex + 1]; edge++) {
        if (!arcDown[edgeArc[edge]]) best = Math.min(best, distance[edgeTo[edge]] + edgeCost[edge]);
      }
      if (best >= distance[vertex]) continue;
      distance[vertex] = best;
      heap.offer(best, vertex);
    }
    while (heap.size > 0) {
      const reached = heap.lowest;
      const vertex = heap.take();
      if (reached !== distance[vertex]) continue;
      for (let edge = firstEdge[vertex]; edge < firstEdge[vertex + 1]; edge++) {
        const next = edgeTo[edge];
        const through = reached + edgeCostBack[edge];
        if (through >= distance[next] || arcDown[edgeArc[edge]]) continue;
        distance[next] = through;
        heap.offer(through, next);
      }
    }
  }
}
