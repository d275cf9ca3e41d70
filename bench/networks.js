// Generated IOS networks for the benchmarks. Each function returns the configs by file name.

export function random(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const dotted = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join(".");

export function build(names, links) {
  const routers = names.map((name, id) => ({ name, id, ports: [], loopback: dotted(0x0aff0001 + id) }));
  links.forEach(([a, b, cost = 1], i) => {
    const ends = [a, b].map((id, end) => ({ router: routers[id], address: dotted(0x0a000000 + 2 * i + end), cost }));
    for (const [end, port] of ends.entries()) port.router.ports.push(Object.assign(port, { far: ends[1 - end] }));
  });
  return routers;
}

const hostsOf = ({ id }) => dotted(0xac100000 + 256 * id);

export function config(router, { hosts, ospf, loopback, rest }) {
  const lines = [`hostname ${router.name}`];
  if (loopback) lines.push("interface Loopback0", ` ip address ${router.loopback} 255.255.255.255`);
  router.ports.forEach(({ address, cost, far }, i) => {
    lines.push(
      `interface GigabitEthernet0/${i}`,
      ` description to ${far.router.name}`,
      ` ip address ${address} 255.255.255.254`,
    );
    if (ospf) lines.push(` ip ospf cost ${cost}`);
  });
  if (hosts)
    lines.push("interface GigabitEthernet1/0", ` ip address ${hostsOf(router).replace(/0$/, "1")} 255.255.255.0`);
  return [`${router.name}.cfg`, `${[...lines, ...rest].join("\n")}\n`];
}

export const announces = (router) => ` network ${hostsOf(router)} mask 255.255.255.0`;
export const ebgpPeers = ({ ports }, asOf) =>
  ports.map(({ far }) => ` neighbor ${far.address} remote-as ${asOf(far.router)}`);

/** Like a carrier's map: long rings that share some routers, with spurs. */
function carrier(count) {
  const below = random(count);
  const links = [];
  for (let next = 1; next < count; ) {
    const start = below(next);
    const length = Math.min(1 + below(8), count - next);
    const chain = [start, ...Array.from({ length }, () => next++)];
    const end = Math.max(0, start - 1 - below(6));
    if (length > 2) chain.push(end);
    for (let i = 1; i < chain.length; i++) links.push([chain[i - 1], chain[i], 1 + below(4)]);
  }
  return build(
    Array.from({ length: count }, (_, id) => `r${id}`),
    links,
  );
}

const OSPF = ["router ospf 1", " network 0.0.0.0 255.255.255.255 area 0"];

export const ospfWan = (count) =>
  Object.fromEntries(carrier(count).map((r) => config(r, { hosts: true, ospf: true, rest: OSPF })));

export function ebgpWan(count) {
  const asOf = ({ id }) => 64512 + id;
  const bgp = (router) => [`router bgp ${asOf(router)}`, announces(router), ...ebgpPeers(router, asOf)];
  return Object.fromEntries(carrier(count).map((router) => config(router, { hosts: true, rest: bgp(router) })));
}

/** A meshed core with two reflectors, and edge routers on two core routers each. Host subnets are in iBGP only. */
export function ibgpBackbone(count) {
  const below = random(count);
  const core = Math.max(4, count >> 2);
  const links = [];
  for (let id = 0; id < core; id++) links.push([id, (id + 1) % core, 1 + below(9)]);
  for (let id = 0; id < core >> 1; id++) links.push([id, id + (core >> 1), 5 + below(9)]);
  for (let id = core; id < count; id++) links.push([id, id % core, 10], [id, (id + 1) % core, 10]);
  const routers = build(
    Array.from({ length: count }, (_, id) => (id < core ? `p${id}` : `pe${id}`)),
    links,
  );
  const reflectors = [routers[0], routers[core >> 1]];
  return Object.fromEntries(
    routers.map((router) => {
      const reflects = reflectors.includes(router);
      const peers = (reflects ? routers : reflectors).filter((other) => other !== router);
      const sessions = peers.flatMap((peer) =>
        [
          "remote-as 65000",
          "update-source Loopback0",
          ...(reflects && !reflectors.includes(peer) ? ["route-reflector-client"] : []),
        ].map((option) => ` neighbor ${peer.loopback} ${option}`),
      );
      const hosts = router.id >= core;
      const rest = [
        "router ospf 1",
        " network 10.0.0.0 0.255.255.255 area 0",
        "router bgp 65000",
        ...(hosts ? [announces(router)] : []),
        ...sessions,
      ];
      return config(router, { hosts, ospf: true, loopback: true, rest });
    }),
  );
}

/**
 * A three-tier Clos fabric of switches with this many ports, numbered as RFC 7938 §5.2.1 has it. With `singlePaths`,
 * each switch has an AS of its own and no multipath, so that router IDs choose its path. They rise from the spines to the
 * leaves, unless `shuffled`.
 */
export function bgpFabric(ports, { singlePaths = false, shuffled = false } = {}) {
  const half = ports / 2;
  const names = Array.from({ length: half * half }, (_, i) => `spine${i}`);
  const ases = names.map(() => 65534);
  const links = [];
  for (let pod = 0; pod < ports; pod++) {
    const first = names.length;
    for (let i = 0; i < half; i++) names.push(`agg${pod}-${i}`);
    for (let i = 0; i < half; i++) names.push(`leaf${pod}-${i}`);
    for (let i = 0; i < ports; i++) ases.push(i < half ? 64600 + pod : 1000 + first + i);
    for (let i = 0; i < half; i++) {
      for (let j = 0; j < half; j++) links.push([first + i, i * half + j], [first + i, first + half + j]);
    }
  }
  const asOf = ({ id }) => (singlePaths ? 1 + id : ases[id]);
  return Object.fromEntries(
    build(names, links).map((router) => {
      const hosts = router.name.startsWith("leaf");
      const id = shuffled ? (router.id * 7919 + 13) % 4093 : router.id;
      const choice = singlePaths
        ? [` bgp router-id 10.255.${id >> 8}.${id & 255}`]
        : [" maximum-paths 32", " bgp bestpath as-path multipath-relax"];
      const bgp = [`router bgp ${asOf(router)}`, ...choice];
      return config(router, {
        hosts,
        rest: [...bgp, ...(hosts ? [announces(router)] : []), ...ebgpPeers(router, asOf)],
      });
    }),
  );
}

/**
 * EOS leaves on four spines, with eBGP for the underlay and for EVPN, and the spines in one AS. Each leaf routes a
 * subnet of its own in each of two tenants.
 */
export function evpnFabric(leaves) {
  const spines = 4;
  const names = Array.from({ length: spines + leaves }, (_, id) => (id < spines ? `spine${id}` : `leaf${id - spines}`));
  const links = names.slice(spines).flatMap((_, leaf) => names.slice(0, spines).map((_, at) => [spines + leaf, at]));
  const asOf = ({ id }) => (id < spines ? 65000 : 65000 + id);
  const configOf = (router) => {
    const { name, id, loopback, ports } = router;
    const tenants = id < spines ? [] : [1, 2];
    return [
      `hostname ${name}`,
      "service routing protocols model multi-agent",
      "ip routing",
      ...tenants.flatMap((t) => [`vrf instance T${t}`, `ip routing vrf T${t}`]),
      ...["interface Loopback0", ` ip address ${loopback}/32`],
      ...ports.flatMap(({ address }, i) => [
        `interface Ethernet${i + 1}`,
        " no switchport",
        ` ip address ${address}/31`,
      ]),
      ...tenants.flatMap((t) => [
        `interface Ethernet${10 + t}`,
        " no switchport",
        ` vrf T${t}`,
        ` ip address 172.${16 + t}.${id}.1/24`,
      ]),
      ...(id < spines ? [] : ["interface Vxlan1", " vxlan source-interface Loopback0"]),
      ...tenants.map((t) => ` vxlan vrf T${t} vni ${t}`),
      ...[`router bgp ${asOf(router)}`, ` router-id ${loopback}`, " maximum-paths 4", " no bgp default ipv4-unicast"],
      ...[
        "UNDER peer group",
        "OVER peer group",
        "OVER update-source Loopback0",
        "OVER ebgp-multihop 3",
        "OVER send-community",
        "OVER next-hop-unchanged",
      ].map((line) => ` neighbor ${line}`),
      ...ports.flatMap(({ far }) =>
        Object.entries({ UNDER: far.address, OVER: far.router.loopback }).flatMap(([group, address]) => [
          ` neighbor ${address} peer group ${group}`,
          ` neighbor ${address} remote-as ${asOf(far.router)}`,
        ]),
      ),
      ...[" address-family evpn", "  neighbor OVER activate"],
      ...[" address-family ipv4", "  neighbor UNDER activate", `  network ${loopback}/32`],
      ...tenants.flatMap((t) => [
        ` vrf T${t}`,
        `  rd ${loopback}:${t}`,
        `  route-target import evpn ${t}:${t}`,
        `  route-target export evpn ${t}:${t}`,
        "  redistribute connected",
      ]),
    ];
  };
  return Object.fromEntries(build(names, links).map((one) => [`${one.name}.cfg`, `${configOf(one).join("\n")}\n`]));
}
