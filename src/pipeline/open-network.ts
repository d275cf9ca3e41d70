/** One network of one folder, for the commands that look at a single snapshot. */

import { topologyNotJudged } from "../change/cables.ts";
import { limitsInReach } from "../change/prefix-limits.ts";
import type { Unchecked } from "../change/report.ts";
import { gapsOf, routedTopology } from "../change/unchecked.ts";
import type { Spec } from "../mining/spec.ts";
import { InputError } from "../model/input-error.ts";
import type { Caveats } from "../report/spec.ts";
import type { Simulator } from "../routing/simulator.ts";
import { DeviceCache } from "./device-cache.ts";
import { openFolder } from "./folder.ts";
import { withCachedKeys } from "./key-cache.ts";
import { mineDestinations } from "./mine-in-time.ts";
import { cutoffOf, openSpec, type RunOptions, requireConfigs } from "./run.ts";
import { loadSettings } from "./settings.ts";
import { checkSettingsNames } from "./settings-names.ts";
import { hasConfigs, loadSnapshot, type NetworkFiles, networkLabel } from "./snapshot.ts";

const whichNetwork = (fault: string, networks: readonly NetworkFiles[]) =>
  new InputError({
    code: "which-network",
    message: `${fault}. Choose one with --network: ${networks.map(networkLabel).join(", ")}.`,
  });

/** The network of this name, or else all. */
export async function openNetworks(
  dir: string,
  name: string | undefined,
  options: RunOptions,
): Promise<NetworkFiles[]> {
  const tree = await openFolder(dir);
  const networks = await loadSnapshot(tree, await loadSettings(tree), new DeviceCache(options.cache));
  checkSettingsNames([networks]);
  requireConfigs(tree, networks);
  const real = networks.filter(hasConfigs);
  const chosen = name === undefined ? real : real.filter((network) => networkLabel(network) === name);
  if (chosen.length === 0) throw whichNetwork(`${dir} has no network "${name}"`, real);
  return chosen;
}

export async function openNetwork(dir: string, name: string | undefined, options: RunOptions): Promise<NetworkFiles> {
  const networks = await openNetworks(dir, name, options);
  if (networks.length > 1) throw whichNetwork(`${dir} holds several networks`, networks);
  return networks[0];
}

export const uncheckedOf = ({ devices, unread }: NetworkFiles, simulator: Simulator): Unchecked[] => [
  ...unread.map(({ file, reason, device }) => ({ file, reason, blocking: device })),
  ...gapsOf(devices),
  ...topologyNotJudged(routedTopology(simulator), routedTopology(simulator)),
  ...limitsInReach(simulator.planner),
];

/** A spec with every class mined. */
export async function mineNetwork(files: NetworkFiles, options: RunOptions): Promise<Spec> {
  const spec = await openSpec(files, options);
  await withCachedKeys(spec, files, options.cache, () => mineDestinations(spec, spec.destinations(), options, true));
  return spec;
}

export const caveatsOf = (files: NetworkFiles, spec: Spec): Caveats => ({
  orderDependent: spec.destinations().flatMap((one) => (spec.isOrderDependent(one) ? one.destination.name : [])),
  oscillations: spec.oscillations(),
  unchecked: uncheckedOf(files, spec.miner.simulator),
  ...(spec.unreached.size > 0 && { unreached: [...spec.unreached] }),
  ...cutoffOf(spec),
});
