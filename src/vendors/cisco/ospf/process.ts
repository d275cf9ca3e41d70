/** `router ospf`, and what it holds. */
import { memo } from "../../../model/collections.ts";
import { DEFAULT_VRF } from "../../../model/device.ts";
import type { OspfProcess } from "../../../model/ospf.ts";
import type { Address, Family } from "../../../packets/address.ts";
import { block, type Command, type Mode } from "../../commands/grammar.ts";
import type { Words } from "../../commands/words.ts";
import { isManagementVrf } from "../../management.ts";
import type { CiscoConfig, Named } from "../config.ts";
import type { CiscoRouteFilter } from "../policy/policies.ts";
import type { CiscoRedistribution } from "../redistribution.ts";
import { type CiscoOspfArea, type CiscoOspfRanges, newArea } from "./areas.ts";
import type { CiscoOspfLink } from "./interfaces.ts";

export interface OspfName {
  readonly id: string;
  readonly vrf: string;
  readonly family: Family;
  /** The lines of `router ospfv3` outside its address families, which inherit them. No such process runs. */
  readonly shared?: boolean;
}

/** One process in one VRF. */
export interface CiscoOspf extends CiscoOspfLink, OspfName {
  /** For a block that opens others. */
  readonly config: CiscoConfig;
  readonly line: number;
  /** For a VRF's block on IOS-XR, the process that it inherits from. */
  readonly parent?: CiscoOspf;
  routerId?: number;
  shutdown?: boolean;
  vrfLite?: boolean;
  /** `network` lines, by wildcard and then by address. */
  readonly networks: Map<bigint, Map<Address, { readonly area: number; readonly line: number }>>;
  readonly areas: Map<number, CiscoOspfArea>;
  /** By canonical name. */
  readonly passive: Map<string, boolean>;
  /** In Mbit/s. */
  referenceBandwidth?: number;
  maximumPaths?: number;
  distance?: number;
  distanceByType?: Partial<OspfProcess["distance"]>;
  discardDistance?: { readonly internal?: number; readonly external?: number };
  rfc1583?: boolean;
  /** It is a border router by RFC 2328's rules, and not RFC 3509's. */
  standardBorder?: boolean;
  maxMetric?: OspfProcess["maxMetric"];
  defaultMetric?: number;
  defaultRoute?: {
    always?: boolean;
    metric?: number;
    metricType?: 1 | 2;
    tag?: number;
    routeMap?: Named;
    line: number;
  };
  readonly summaries: CiscoOspfRanges;
  readonly redistributions: Map<string, CiscoRedistribution>;
  inFilter?: CiscoRouteFilter;
  /** By the key of the redistribution that each filters, or `all`. */
  readonly outFilters: Map<string, CiscoRouteFilter>;
}

export const ospfKey = ({ id, vrf, family, shared = false }: OspfName): string => `${id} ${vrf} ${family} ${shared}`;

export const processesOf = (config: CiscoConfig, family: Family): CiscoOspf[] =>
  [...config.ospf.values()].filter((ospf) => ospf.family === family && !ospf.shared);

export const ospfIn = (config: CiscoConfig, name: OspfName, line: number, parent?: CiscoOspf): CiscoOspf =>
  memo(config.ospf, ospfKey(name), () => ({
    config,
    ...name,
    line,
    parent,
    networks: new Map(),
    areas: new Map(),
    passive: new Map(),
    summaries: new Map(),
    redistributions: new Map(),
    outFilters: new Map(),
  }));

export const openArea = (words: Words, ospf: CiscoOspf): CiscoOspfArea =>
  memo(ospf.areas, words.identifier("an area ID"), () => newArea(words.line));

export const isOutside = (ospf: CiscoOspf): boolean => isManagementVrf(ospf.vrf);

/** Removes the process from all VRFs. */
export function removeProcess(config: CiscoConfig, { id, family }: OspfName): void {
  for (const [key, ospf] of config.ospf) if (ospf.id === id && ospf.family === family) config.ospf.delete(key);
}

/** `router ospf [ID] [vrf NAME]`. */
export function processBlock(
  mode: Mode<CiscoOspf>,
  readId: (words: Words) => string,
  { keywords = "router ospf", family = 4 as Family, idsAreGlobal = false } = {},
): Command<CiscoConfig> {
  const open = (words: Words, config: CiscoConfig): CiscoOspf => {
    const id = readId(words);
    const vrf = words.accept("vrf") && words.reference("vrf");
    words.end();
    const known = idsAreGlobal ? processesOf(config, family).find((ospf) => ospf.id === id) : undefined;
    if (known && vrf !== undefined && vrf !== known.vrf) words.expected("a process ID that no other VRF uses");
    return known ?? ospfIn(config, { id, vrf: vrf ?? DEFAULT_VRF, family }, words.line);
  };
  const undo = (words: Words, config: CiscoConfig) => config.ospf.delete(ospfKey(open(words, config)));
  return block(keywords, mode, open, { undo, isOutside });
}

export const readProcessId = (words: Words): string => String(words.integer("a process ID", 0, 65535));
