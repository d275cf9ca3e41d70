/** The class keys of a network that has been seen before. With them, a comparison plans only its head's prefixes. */
import { serialize } from "node:v8";
import type { ClassKeys, Spec } from "../mining/spec.ts";
import type { Inventory } from "../network/network.ts";
import { digest } from "../routing/meaning.ts";
import { type Cache, familyOf } from "./cache.ts";
import { parsedFrom } from "./device-cache.ts";

/**
 * Gives the spec the keys that the cache has for these files, and stores those that it has once `work` is done.
 * The spec may be of other files that route alike, as after a change of descriptions.
 */
export async function withCachedKeys<T>(
  spec: Spec,
  { devices, cabling }: Inventory,
  cache: Cache,
  work: () => T | Promise<T>,
): Promise<T> {
  if (!cache.persists) return work();
  const sources = devices.map(parsedFrom);
  if (sources.includes(undefined)) return work();
  const shelf = await cache.shelf<ClassKeys>(`keys ${familyOf(devices.map(({ name }) => name))}`);
  const identity = digest(serialize([sources, cabling, spec.network.fixed, spec.miner.settings]));
  const stored = shelf.get(identity);
  if (stored) spec.adoptKeys(stored);
  const result = await work();
  const keys = spec.classKeys();
  if (keys.size > (stored?.size ?? 0)) shelf.set(identity, keys);
  return result;
}
