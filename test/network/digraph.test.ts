import fc from "fast-check";
import { expect, test } from "vitest";
import { Digraph, dominates, UNREACHED } from "../../src/network/digraph.ts";

const graphs = fc.integer({ min: 1, max: 9 }).chain((size) => {
  const vertex = fc.nat(size - 1);
  const edges = (maxLength) => fc.array(fc.tuple(vertex, vertex), { maxLength });
  return fc.record({
    size: fc.constant(size),
    tree: fc.array(fc.nat(), { minLength: size - 1, maxLength: size - 1 }),
    twoWay: edges(4),
    oneWay: fc.oneof(fc.constant([]), edges(2)),
    closed: fc.oneof(fc.constant([]), fc.array(fc.nat(24), { maxLength: 3 })),
    roots: fc.array(fc.uniqueArray(vertex, { minLength: 1, maxLength: 2 }), { minLength: 3 }),
  });
});

function reached(edges, roots, without) {
  const found = new Set(roots.filter((root) => root !== without));
  for (const vertex of found)
    for (const [tail, head] of edges) if (tail === vertex && head !== without) found.add(head);
  return found;
}

test("a vertex dominates just those that cannot be reached without it", () => {
  const agrees = ({ size, tree, twoWay, oneWay, closed, roots: questions }) => {
    const links = [...tree.map((pick, i) => [i + 1, pick % (i + 1)]), ...twoWay];
    const edges = [...links, ...links.map(([a, b]) => [b, a]), ...oneWay];
    const graph = new Digraph(size, ...[0, 1].map((end) => Int32Array.from(edges, (edge) => edge[end])));
    const counts = Uint8Array.from(edges, (_, edge) => Number(!closed.includes(edge)));
    const open = edges.filter((_, edge) => counts[edge]);
    for (const roots of questions) {
      const dominator = graph.dominators(roots, counts);
      const all = reached(open, roots);
      for (let above = 0; above < size; above++) {
        expect(dominator[above] === UNREACHED).toBe(!all.has(above));
        const left = reached(open, roots, above);
        expect([...all].filter((vertex) => dominates(dominator, above, vertex))).toEqual(
          [...all].filter((vertex) => !left.has(vertex)),
        );
      }
    }
  };
  fc.assert(fc.property(graphs, agrees), { seed: 1, numRuns: 500 });
});
