/** Resolves a platform's defaults, inheritance and names into the vendor-neutral device. */

import { groupBy } from "../../model/collections.ts";
import type { Vrf } from "../../model/device.ts";
import type { Remarks } from "../commands/dialect.ts";
import { nameFromFile } from "../device-name.ts";
import { descriptionsOf } from "./base/descriptions.ts";
import { isEnabled, whereEnabled } from "./base/features.ts";
import { type CiscoInterface, vrfOf } from "./base/interfaces.ts";
import { convertInterfaces, settlePorts } from "./base/interfaces-convert.ts";
import { checkIpv6Routing } from "./base/ipv6-routing.ts";
import { routerIds } from "./base/router-ids.ts";
import { convertStaticRoutes } from "./base/static-routes-convert.ts";
import { resolution, vrfNames } from "./base/vrfs.ts";
import { convertBgp } from "./bgp/convert.ts";
import type { CiscoConfig } from "./config.ts";
import { convertEigrp } from "./eigrp/convert.ts";
import { type ConvertedDevice, extend } from "./extension.ts";
import { convertLinkState } from "./link-state.ts";
import type { Platform } from "./platform.ts";
import { Policies } from "./policy/policies.ts";
import { convertRip } from "./rip/convert.ts";

/** What each feature's conversion works from. */
export interface Conversion {
  readonly platform: Platform;
  readonly config: CiscoConfig;
  readonly remarks: Remarks;
  readonly policies: Policies;
  /** Without management ports. */
  readonly ports: readonly CiscoInterface[];
  /** The addresses that a router ID is chosen from in a VRF, best first. */
  routerIds(vrf: string): number[];
}

export function convert(platform: Platform, config: CiscoConfig, file: string, remarks: Remarks): ConvertedDevice {
  const ports = settlePorts(config, remarks);
  const portsByVrf = groupBy(ports, vrfOf);
  const conversion: Conversion = {
    platform,
    config,
    remarks,
    policies: new Policies(platform, config, remarks),
    ports,
    routerIds: (vrf) => routerIds(conversion, vrf, portsByVrf.get(vrf) ?? []),
  };
  const { ospf, isis, interfaces: linkState } = convertLinkState(conversion);
  const eigrp = whereEnabled(conversion, "eigrp", convertEigrp(conversion));
  const rip = whereEnabled(conversion, "rip", convertRip(conversion));
  const protocols = { eigrp: eigrp.interfaces, rip: rip.interfaces, ...linkState };
  const interfaces = convertInterfaces(conversion, protocols);
  const staticRoutes = convertStaticRoutes(conversion);
  const processes = [ospf.processes, isis.processes, eigrp.processes, rip.processes];
  const vrfs = vrfNames(conversion, processes).map((name): Vrf => {
    const bgp = convertBgp(conversion, name);
    return {
      name,
      staticRoutes: staticRoutes.get(name) ?? [],
      ospf: ospf.processes.get(name) ?? [],
      isis: isis.processes.get(name) ?? [],
      eigrp: eigrp.processes.get(name) ?? [],
      rip: rip.processes.get(name) ?? [],
      ...(bgp && isEnabled(conversion, "bgp", bgp.line) && { bgp }),
      ...resolution(conversion, name),
    };
  });
  const device: ConvertedDevice = {
    name: config.hostname?.name ?? nameFromFile(file),
    file,
    line: config.hostname?.line ?? 1,
    interfaces,
    vrfs,
    ...descriptionsOf(ports),
  };
  checkIpv6Routing(conversion, device);
  return platform.extensions.reduce((extended, extension) => extend(conversion, extended, extension), device);
}
