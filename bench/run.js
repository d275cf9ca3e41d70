// Times whole runs of the built program, and prints each beside the enumerate engine's time from the same run.
// Usage: npm run bench [-- DIR…]   With folders of configs, it times those in place of the generated networks.
import { basename } from "node:path";
import { switchedFabric } from "./fabric.js";
import { bgpFabric, ebgpWan, evpnFabric, ibgpBackbone, ospfWan } from "./networks.js";
import { fastest, measure, withFolders } from "./timing.js";

const ENUMERATE_SECONDS = 20;

function mining(name, dir, k) {
  const args = ["mine", dir, "-k", `${k}`, "--format", "summary"];
  const [search] = fastest(3, args);
  const plain = measure([...args, "--engine", "enumerate"], ENUMERATE_SECONDS);
  const { counts } = JSON.parse(search.stdout);
  if (plain && JSON.stringify(JSON.parse(plain.stdout).counts) !== JSON.stringify(counts))
    throw new Error(`The engines disagree on ${name}.`);
  const over = plain ? "" : "over ";
  const enumerated = plain?.seconds ?? ENUMERATE_SECONDS;
  return {
    network: name,
    k,
    policies: Object.values(counts)
      .flatMap(Object.values)
      .reduce((a, b) => a + b, 0),
    search: `${search.seconds.toFixed(2)} s`,
    memory: `${search.megabytes.toFixed(0)} MB`,
    enumerate: `${over}${enumerated.toFixed(1)} s`,
    ratio: `${over}${(enumerated / search.seconds).toFixed(0)}x`,
  };
}

const EDITS = {
  "a description": (text) => text.replace("description to", "description towards"),
  "a withdrawn subnet": (text) => text.replace("interface GigabitEthernet1/0\n", "$& shutdown\n"),
  "a shut link": (text) => text.replace("interface GigabitEthernet0/0\n", "$& shutdown\n"),
};

function checking(folder, network, configs, file) {
  const base = folder(`${network}, base`, configs);
  const flags = ["-k", "3", "--cache-dir", folder(`${network}, cache`, {})];
  const cold = measure(["mine", base, "--format", "summary", ...flags]);
  return Object.entries(EDITS).map(([change, edit]) => {
    const head = folder(`${network}, ${change}`, { ...configs, [file]: edit(configs[file]) });
    const { seconds } = measure(["diff", base, head, "--format", "markdown", ...flags]);
    return {
      "base, cached": network,
      change,
      diff: `${seconds.toFixed(2)} s`,
      "of mining it cold": (seconds / cold.seconds).toFixed(2),
    };
  });
}

function scaling(network, dir, k) {
  const args = ["mine", dir, "-k", `${k}`, "--format", "summary", "--jobs"];
  const [one, two] = fastest(3, [...args, "1"], [...args, "2"]);
  return {
    network,
    k,
    "one job": `${one.seconds.toFixed(1)} s`,
    "two jobs": `${two.seconds.toFixed(1)} s`,
    memory: `${two.megabytes.toFixed(0)} MB`,
    ratio: (one.seconds / two.seconds).toFixed(2),
  };
}

withFolders((folder) => {
  const given = process.argv.slice(2);
  if (given.length > 0) return console.table(given.map((dir) => mining(basename(dir), dir, 3)));
  const fatTree = bgpFabric(20, { singlePaths: true });
  const networks = [
    ["OSPF WAN, 33 routers", ospfWan(33), 3],
    ["OSPF WAN, 158 routers", ospfWan(158), 3],
    ["eBGP WAN, 158 routers", ebgpWan(158), 3],
    ["iBGP backbone, 40 routers", ibgpBackbone(40), 2],
    ["eBGP fabric, 320 routers", bgpFabric(16), 3],
    ["eBGP fat tree, 500 routers", fatTree, 3],
    ["The same, router IDs in no order", bgpFabric(20, { singlePaths: true, shuffled: true }), 3],
    ["EVPN fabric, 16 leaves", evpnFabric(16), 2],
    ["Switched fabric, 370 switches", switchedFabric(), 12],
  ];
  console.table(networks.map(([name, configs, k]) => mining(name, folder(name, configs), k)));
  console.table([
    ...checking(folder, "OSPF WAN", ospfWan(158), "r5.cfg"),
    ...checking(folder, "fat tree", fatTree, "leaf3-1.cfg"),
  ]);
  const large = [
    ["OSPF WAN, 750 routers", ospfWan(750), 3],
    ["eBGP WAN, 750 routers", ebgpWan(750), 3],
    ["iBGP backbone, 320 routers", ibgpBackbone(320), 2],
    ["EVPN fabric, 64 leaves", evpnFabric(64), 2],
    ["eBGP fat tree, 980 routers", bgpFabric(28, { singlePaths: true }), 3],
    ["eBGP fat tree, 2,000 routers", bgpFabric(40, { singlePaths: true }), 3],
  ];
  console.table(large.map(([name, configs, k]) => scaling(name, folder(name, configs), k)));
});
