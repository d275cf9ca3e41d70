import { describe, expect, test } from "vitest";
import { subsets } from "../../src/mining/enumerate.ts";
import { openCache } from "../../src/pipeline/cache.ts";
import { compare, folderOf, mine, minerOf, seeds } from "../support/networks.ts";
import { holds, linksAt } from "../support/plain-judge.ts";
import { FLAVOURS, mutate, randomNetwork } from "../support/random-network.ts";

describe.each(FLAVOURS)("on random changes to %s networks", (flavour) => {
  const pairs = (count) =>
    seeds(count).map((seed) => [seed, randomNetwork(seed, flavour), mutate(randomNetwork(seed, flavour), seed)]);

  test("every error's counterexample replays, is a smallest one, and has a cause", async () => {
    let replayed = 0;
    for (const [seed, base, head] of pairs(40)) {
      const [before, after] = [base, head].map((configs) => minerOf(configs, { engine: "enumerate" }));
      for (const { severity, counterexample, oscillation, causes } of (await compare(base, head)).findings) {
        if (severity !== "error" || oscillation) continue;
        const { down } = counterexample;
        expect(holds(before, counterexample, linksAt(before, down)), `seed ${seed}, base`).toBe(true);
        expect(holds(after, counterexample, linksAt(after, down)), `seed ${seed}, head`).toBe(false);
        for (const fewer of down.length > 0 ? subsets(after.network.links.length, down.length - 1) : []) {
          expect(holds(after, counterexample, fewer), `seed ${seed}, fewer`).toBe(true);
        }
        expect(causes.length).toBeGreaterThan(0);
        for (const { file } of causes.filter(({ role }) => role === "edit")) expect(head[file]).not.toBe(base[file]);
        replayed++;
      }
    }
    expect(replayed).toBeGreaterThan(5);
  });

  test("the changes are the difference of the two specs", async () => {
    for (const [seed, base, head] of pairs(25)) {
      const specs = [base, head].map((configs) => mine(configs));
      // Rows compare directly only where no filter splits the traffic.
      if (specs.flat().some((row) => !row.includes(",any,") || row.includes(":"))) continue;
      const [before, after] = specs.map((rows) => new Map(rows.map((row) => [row.slice(0, -2), row.at(-1)])));
      const expected = [...new Set([...before.keys(), ...after.keys()])]
        .filter((policy) => before.get(policy) !== after.get(policy))
        .map((policy) => `${policy} ${before.get(policy) ?? null}>${after.get(policy) ?? null}`);
      const found = (await compare(base, head)).changes
        .filter(({ source }) => !source.includes(":"))
        .map((c) => `${[c.kind, c.source, c.destination, c.via, c.traffic]} ${c.before}>${c.after}`);
      expect(found.sort(), `seed ${seed}`).toEqual(expected.sort());
    }
  });

  test("a warm cache gives the report of a cold one, and mines nothing", async () => {
    const dir = folderOf();
    const cached = async (base, head) => {
      const cache = openCache({ dir, enabled: true, version: "test" });
      const report = await compare(base, head, { cache });
      await cache.save();
      return report;
    };
    const but = ({ stats, ...report }) => ({ ...report, stats: { ...stats, reused: 0 } });
    for (const [seed, base, head] of pairs(6)) {
      const cold = await compare(base, head);
      expect(but(await cached(base, head)), `seed ${seed}`).toEqual(but(cold));
      const warm = await cached(base, head);
      expect(but(warm), `seed ${seed}`).toEqual(but(cold));
      expect(warm.stats.reused).toBe(warm.stats.classes);
      if (seed % 3 > 0) continue;
      expect(but(await cached(head, base)), `seed ${seed}, reverted`).toEqual(but(await compare(head, base)));
      expect(but(await cached(base, base)), `seed ${seed}, unchanged`).toEqual(but(await compare(base, base)));
    }
  });
});
