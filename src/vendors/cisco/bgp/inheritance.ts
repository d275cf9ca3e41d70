/** What a VRF takes from the process and its platform, and a neighbour from its group and templates. */
import { merged } from "../../../model/collections.ts";
import { DEFAULT_VRF } from "../../../model/device.ts";
import type { Family } from "../../../packets/address.ts";
import type { Conversion } from "../convert.ts";
import { type AddressFamily, type CiscoBgpScope, type CiscoPeer, overlay, type PeerSettings } from "./config.ts";
import { CARRIES, unicastOf } from "./families.ts";
import type { BgpTraits } from "./traits.ts";

/** One address family in one VRF, with its settings resolved. `policies` are for its routes. */
export interface BgpConversion extends Conversion {
  readonly traits: BgpTraits;
  /** The whole VRF. */
  readonly scope: CiscoBgpScope;
  readonly family: AddressFamily;
  readonly settings: BgpTraits["defaults"];
  readonly asn: number;
}

export function withSettings(conversion: Conversion, scope: CiscoBgpScope, family: AddressFamily): BgpConversion {
  const { traits } = conversion.platform.bgp;
  const settings = merged(
    merged(traits.defaults, traits.familyDefaults?.[family]),
    traits.defaultsOf?.(conversion.config),
  );
  if (scope.vrf !== DEFAULT_VRF) overlay<object>(settings, traits.vrfDefaults);
  const root = scope.process.scopes.get(DEFAULT_VRF);
  for (const layer of root && root !== scope ? [root, root.families.get(family)] : []) {
    if (layer) overlay<object>(settings, Object.fromEntries(traits.inherited.map((field) => [field, layer[field]])));
  }
  overlay<object>(overlay<object>(settings, scope), scope.families.get(family));
  const policies = conversion.policies.of(CARRIES[family].families[0]);
  return merged(conversion, { policies, traits, scope, family, settings, asn: scope.asn ?? scope.process.asn });
}

/** Whether a VRF's iBGP routes may be redistributed, where a line or a VRF's default says. */
export function redistributesInternal(conversion: Conversion, vrf: string, family: Family): boolean | undefined {
  const scope = conversion.config.bgp?.scopes.get(vrf);
  return scope && withSettings(conversion, scope, unicastOf(family)).settings.redistributeInternal;
}

/** A VRF may use a group of the default VRF's, and add to it. */
function groupsOf({ scope, remarks }: BgpConversion, { group }: CiscoPeer): CiscoPeer[] {
  if (!group) return [];
  const own = scope.peers.get(group.name);
  const shared = own?.declared ? undefined : scope.process.scopes.get(DEFAULT_VRF)?.peers.get(group.name);
  if (!own?.declared && !shared?.declared) {
    remarks.gap(group.line, `the peer group ${group.name} is not declared, so the router would refuse this line`);
  }
  return [own, shared].filter((layer) => layer !== undefined);
}

/** A template or a group is one layer, and what it says of the family another. */
const MAX_LAYERS = 200;

/** Adds a peer and then all that it inherits from, the strongest first. */
function collect(context: BgpConversion, peer: CiscoPeer, layers: Set<CiscoPeer>): Set<CiscoPeer> {
  if (layers.has(peer)) return layers;
  const part = peer.families?.get(context.family);
  if (part) collect(context, part, layers);
  layers.add(peer);
  for (const { kind, name, line } of [...(peer.templates?.values() ?? [])].sort((a, b) => a.rank - b.rank)) {
    const template = context.scope.process.templates[kind].get(name);
    if (layers.size > MAX_LAYERS) context.remarks.gap(line, "a neighbour inherits from too many templates");
    else if (template) collect(context, template, layers);
    else if (!context.traits.toleratesUndefinedTemplates)
      context.remarks.gap(line, `the template ${name} is not defined`);
  }
  for (const group of groupsOf(context, peer)) collect(context, group, layers);
  return layers;
}

const inherits = ({ group, templates }: CiscoPeer): boolean => (group ?? templates) !== undefined;

export function inheritedSettings(context: BgpConversion, peer: CiscoPeer): PeerSettings {
  const part = peer.families?.get(context.family);
  if (!inherits(peer) && !(part && inherits(part))) return overlay(overlay<PeerSettings>({}, peer), part);
  const layers = [...collect(context, peer, new Set())];
  const settings = layers.reduceRight<PeerSettings>((merged, layer) => overlay(merged, layer), {});
  const group = context.traits.strictGroups ? groupsOf(context, peer)[0] : undefined;
  if (group?.shutdown) settings.shutdown = true;
  for (const slot of group ? (["route-map out", "prefix-list out", "as-path-list out", "acl out"] as const) : []) {
    const own = group?.families?.get(context.family)?.[slot] && peer.families?.get(context.family)?.[slot];
    if (own) context.remarks.gap(own.line, "IOS lets a member override only its peer group's inbound filters");
  }
  return settings;
}
