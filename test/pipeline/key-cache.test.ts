import { describe, expect, test, vi } from "vitest";
import { ospfWan } from "../../bench/networks.js";
import { openCache } from "../../src/pipeline/cache.ts";
import { withCachedKeys } from "../../src/pipeline/key-cache.ts";
import { openNetwork } from "../../src/pipeline/open-network.ts";
import { openSpec } from "../../src/pipeline/run.ts";
import { folderOf, seeds } from "../support/networks.ts";
import { FLAVOURS, randomNetwork } from "../support/random-network.ts";

/** Every class's key, and how many were worked out. */
async function keysOf(configs, dir, { k = 2, edit = (files) => files } = {}) {
  const cache = openCache({ dir, enabled: true, version: "test" });
  const options = { cache, jobs: 1, k };
  const spec = await openSpec(edit(await openNetwork(folderOf(configs), undefined, options)), options);
  const worked = vi.spyOn(spec.miner, "keyOf");
  const keys = await withCachedKeys(spec, spec.network, cache, () =>
    spec.destinations().flatMap(({ traffic }) => traffic.map(({ trafficClass }) => spec.keyOf(trafficClass))),
  );
  await cache.save();
  return { keys, count: spec.countClasses(), worked: worked.mock.calls.length };
}

test.each(FLAVOURS)("the cached keys of %s networks are the fresh ones", async (flavour) => {
  for (const seed of seeds(3)) {
    const [configs, dir] = [randomNetwork(seed, flavour), folderOf()];
    const { keys } = await keysOf(configs, dir);
    expect(await keysOf(configs, dir), `seed ${seed}`).toEqual({ keys, count: keys.length, worked: 0 });
  }
});

describe("cached keys are not used", () => {
  const configs = ospfWan(6);
  const rename = (files) => ({ ...files, devices: files.devices.with(0, { ...files.devices[0], name: "z" }) });
  const cables = {
    edges: [{ node1: { hostname: "r0", interfaceName: "Gi0/0" }, node2: { hostname: "r3", interfaceName: "Gi0/0" } }],
  };

  test.each([
    ["after an edit", { ...configs, "r0.cfg": configs["r0.cfg"].replace(/ospf cost \d+/, "ospf cost 999") }, {}],
    ["for another k", configs, { k: 1 }],
    ["for a renamed router", configs, { edit: rename }],
    ["with a link down", { ...configs, ".respec.yml": "version: 1\nlinks:\n  down: [r0:GigabitEthernet0/0]\n" }, {}],
    ["with other waypoints", { ...configs, ".respec.yml": "version: 1\nwaypoints: [r1]\n" }, {}],
    ["with other cables", { ...configs, "layer1_topology.json": JSON.stringify(cables) }, {}],
  ])("%s", async (_, other, options) => {
    const dir = folderOf();
    const { keys } = await keysOf(configs, dir);
    const fresh = await keysOf(other, undefined, options);
    expect(fresh.keys).not.toEqual(keys);
    expect(await keysOf(other, dir, options)).toEqual(fresh);
  });
});
