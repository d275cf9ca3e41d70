import { Components } from "./components.ts";

export const UNREACHED = -1;

/** The dominators from vertex 0 of a graph whose edges all go both ways. These are its cut vertices. */
interface Blocks {
  readonly dominator: Int32Array;
  /** By vertex, a number for the biconnected block that it shares with its dominator. */
  readonly block: readonly number[];
}

/** A fixed directed graph. Each question names the edges that count, so one graph serves every class. */
export class Digraph {
  readonly edgesOut: readonly number[][];
  readonly edgesIn: readonly number[][];
  private blocks: Blocks | null | undefined = undefined;

  /** Edge `e` runs from `tails[e]` to `heads[e]`. */
  constructor(
    readonly size: number,
    readonly tails: Int32Array,
    readonly heads: Int32Array,
  ) {
    this.edgesOut = Array.from({ length: size }, () => []);
    this.edgesIn = Array.from({ length: size }, () => []);
    for (let edge = 0; edge < tails.length; edge++) {
      this.edgesOut[tails[edge]].push(edge);
      this.edgesIn[heads[edge]].push(edge);
    }
  }

  /** By vertex, the nearest other vertex on every path to it from the roots: `size` if there is none, or `UNREACHED`. */
  dominators(roots: readonly number[], counts: Uint8Array): Int32Array {
    let closed = counts.indexOf(0);
    while (closed >= 0 && this.heads[closed] === roots[0]) closed = counts.indexOf(0, closed + 1);
    if (roots.length !== 1 || closed >= 0) return this.iterate(roots, counts);
    if (this.blocks === undefined) this.blocks = this.findBlocks();
    return this.blocks ? rooted(this.blocks, roots[0]) : this.iterate(roots, counts);
  }

  /** Null unless the graph is connected, and each edge has one back. */
  private findBlocks(): Blocks | null {
    const { size, tails, heads, edgesIn, edgesOut } = this;
    const dominator = this.iterate([0], new Uint8Array(tails.length).fill(1));
    if (dominator.includes(UNREACHED)) return null;
    const blocks = new Components(size);
    const sendsTo = new Int32Array(size).fill(-1);
    for (let vertex = 0; vertex < size; vertex++) {
      const [into, out] = [edgesIn[vertex], edgesOut[vertex]];
      for (let i = 0; i < into.length; i++) sendsTo[tails[into[i]]] = vertex;
      for (let i = 0; i < out.length; i++) {
        const head = heads[out[i]];
        if (sendsTo[head] !== vertex) return null;
        if (head < vertex && dominator[head] === dominator[vertex]) blocks.join(head, vertex);
      }
    }
    return { dominator, block: edgesIn.map((_, vertex) => blocks.of(vertex)) };
  }

  /** Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
  private iterate(roots: readonly number[], counts: Uint8Array): Int32Array {
    const { size, tails, heads } = this;
    const dominator = new Int32Array(size + 1).fill(UNREACHED);
    // Breadth-first ranks will do: each vertex starts from a parent of lower rank, and only moves up from there.
    const rank = new Int32Array(size + 1).fill(-1);
    const order = roots.slice();
    let unreached = size;
    dominator[size] = size;
    for (let i = 0; i < roots.length; i++) {
      if (dominator[roots[i]] === UNREACHED) unreached--;
      dominator[roots[i]] = size;
    }
    for (let at = 0; at < order.length; at++) {
      rank[order[at]] = at;
      if (unreached === 0) continue;
      const edges = this.edgesOut[order[at]];
      for (let i = 0; i < edges.length; i++) {
        const head = heads[edges[i]];
        if (dominator[head] !== UNREACHED || !counts[edges[i]]) continue;
        dominator[head] = order[at];
        order.push(head);
        unreached--;
      }
    }
    const top = roots.length === 1 ? roots[0] : size;
    for (let changed = true; changed; ) {
      changed = false;
      for (let at = roots.length; at < order.length; at++) {
        const edges = this.edgesIn[order[at]];
        let common = dominator[order[at]];
        if (common === top || edges.length === 1) continue;
        for (let i = 0; i < edges.length && common !== top; i++) {
          let other = tails[edges[i]];
          if (other === common || dominator[other] === UNREACHED || !counts[edges[i]]) continue;
          while (common !== other) {
            if (rank[common] > rank[other]) common = dominator[common];
            else other = dominator[other];
          }
        }
        changed ||= dominator[order[at]] !== common;
        dominator[order[at]] = common;
      }
    }
    return dominator;
  }
}

/** From another root, only the blocks on the way to vertex 0 are entered at another vertex. */
function rooted({ dominator: old, block }: Blocks, root: number): Int32Array {
  const size = block.length;
  const dominator = old.slice();
  /** By block. */
  const entry = new Array<number>(size).fill(UNREACHED);
  for (let vertex = root; vertex !== 0; vertex = old[vertex]) entry[block[vertex]] = vertex;
  for (let vertex = 1; vertex < size; vertex++) {
    const at = entry[block[vertex]];
    if (at !== UNREACHED) dominator[vertex] = at;
  }
  for (let vertex = root; vertex !== 0; vertex = old[vertex]) dominator[old[vertex]] = vertex;
  dominator[root] = size;
  return dominator;
}

/** Whether `above` is on every path to `vertex`, given the result of `dominators`. */
export function dominates(dominator: Int32Array, above: number, vertex: number): boolean {
  const top = dominator.length - 1;
  let at = vertex;
  while (at !== above && at !== top && at !== UNREACHED) at = dominator[at];
  return at === above;
}
