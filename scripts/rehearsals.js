// Small jobs that reach the code of common runs.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ebgpWan, ospfWan } from "../bench/networks.js";
import { root } from "./bundle.js";

const edited = (configs, edit) =>
  Object.fromEntries(Object.entries(configs).map(([file, text], id) => [file, edit(text, id)]));

/** With what a running config has around its routing. */
const asShown = (text) =>
  `!\nversion 15.4\nservice password-encryption\nno ip domain lookup\nip cef\nno ipv6 cef\n${text}line vty 0 15\n login local\nend\n`
    .replace(/^ description .*\n/gm, "$& speed 1000\n duplex full\n")
    .replace(/^router ospf .*\n/m, "$& maximum-paths 4\n redistribute connected subnets\n")
    .replace(/^router bgp .*\n/m, "$& no synchronization\n bgp log-neighbor-changes\n");

/** Its hosts' subnet becomes an external route. */
const withAreasOnPorts = (text) =>
  text.replace(/^ network .*\n/m, "").replace(/^ ip ospf cost .*\n/gm, " ip ospf 1 area 0\n");

/** Route maps on each session. Preferences for one prefix give it several stable states, and another is filtered. */
const withPolicies = (text, id) =>
  text.replace(
    /^ neighbor (\S+) remote-as (\d+)\n/gm,
    (line, peer, asn) =>
      `${line} neighbor ${peer} description peer\n neighbor ${peer} send-community\n` +
      ` neighbor ${peer} route-map ${asn > 64512 + id ? "UP" : "DOWN"} in\n neighbor ${peer} route-map OUT out\n`,
  ) +
  `ip prefix-list FIRST seq 5 permit 172.16.0.0/24
ip prefix-list OWN seq 5 permit 172.16.${id + (id % 2)}.0/24
route-map UP permit 10
 match ip address prefix-list FIRST
 set local-preference 200
 set community 1:1 additive
route-map UP permit 20
route-map DOWN ${id % 5 === 4 ? "deny" : "permit"} 10
 match ip address prefix-list OWN
route-map DOWN permit 20
route-map OUT permit 10
 match ip address prefix-list OWN
 set as-path prepend ${64512 + id}
route-map OUT permit 20
`;

/** Writes the jobs' files under `dir`. Returns their arguments, by the bundle that runs them. */
export function rehearsals(dir) {
  const folderOf = (name, files) => {
    mkdirSync(join(dir, name));
    for (const [file, text] of Object.entries(files)) writeFileSync(join(dir, name, file), text);
    return join(dir, name);
  };
  const areas = edited(edited(ospfWan(32), asShown), (text, id) => (id % 2 ? text : withAreasOnPorts(text)));
  const ospf = folderOf("ospf", areas);
  const cut = folderOf("cut", { ...areas, "r0.cfg": areas["r0.cfg"].replace(" duplex full", " shutdown") });
  const configs = edited(edited(ebgpWan(24), withPolicies), asShown);
  const bgp = folderOf("bgp", configs);
  const withdrawn = folderOf("withdrawn", { ...configs, "r3.cfg": configs["r3.cfg"].replace(/^ network .*\n/m, "") });
  const settings = folderOf("settings", { ...ospfWan(4), ".respec.yml": "version: 1\nk: 3\n" });
  const campus = ["base", "head"].map((side) => join(root, "examples/campus", side));
  const mining = [
    ["mine", ospf, "-k", "3", "--format", "csv"],
    ["mine", bgp, "-k", "3", "--format", "summary"],
  ];
  return {
    mine: mining,
    respec: [
      ["diff", ...campus, "--format", "markdown"],
      ["diff", bgp, withdrawn, "-k", "3", "--format", "markdown"],
      ["diff", ospf, cut],
      ["diff", settings, settings],
    ],
  };
}
