import { type Device, holdsSecrets } from "../model/device.ts";
import { mayBeCabledByDescriptions } from "../network/layer2/descriptions.ts";
import { type Reading, readConfig } from "../vendors/registry.ts";
import type { VendorName } from "../vendors/vendor.ts";
import { type Cache, familyOf, type Shelf } from "./cache.ts";
import { withoutIgnored } from "./selection.ts";
import type { Scope } from "./settings.ts";
import { loadDecoder, type Tree, type TreeEntry } from "./tree.ts";

export type ParsedFile = { readonly id: string } & Reading;

/** Parsing this share of the files again costs less than storing all of them again. */
const SLACK = 0.01;

/** A device records its file and may be named after it, so the path is part of the key. */
const keyOf = (id: string, path: string, vendor: VendorName | undefined) => `${id} ${vendor ?? "any"} ${path}`;

const keys = new WeakMap<Device, string>();

/** Equal only for devices read alike from equal files. Undefined for one that was renamed or edited since. */
export const parsedFrom = (device: Device): string | undefined => keys.get(device);

/** A description is free text, where people also note passwords. So it is never stored, and is read again if needed. */
const withoutDescriptions = (reading: Reading): Reading =>
  reading.kind === "device" && reading.device.descriptions
    ? { ...reading, device: { ...reading.device, descriptions: [] } }
    : reading;

const lacksDescriptions = (file: Reading | undefined): boolean =>
  file?.kind === "device" && file.device.descriptions?.length === 0;

/** The vendors that the settings give. */
async function declaredVendors(entries: readonly TreeEntry[], scope?: Scope): Promise<Map<TreeEntry, VendorName>> {
  const vendors = new Map<TreeEntry, VendorName>();
  if (!scope?.vendors) return vendors;
  for (const rule of scope.vendors.toReversed()) {
    const unmatched = new Set(await withoutIgnored(entries, scope.folder, [rule]));
    for (const entry of entries) if (!unmatched.has(entry)) vendors.set(entry, rule.vendor);
  }
  return vendors;
}

/** Parses each version of a file once. Use one for both sides of a comparison: equal files give one `Device`. */
export class DeviceCache {
  readonly #cache: Cache;
  readonly #readings = new Map<string, Reading>();

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  /** One result for each entry, in order. A file whose id is known, and that was parsed before, is not read. */
  async parse(tree: Tree, entries: readonly TreeEntry[], scope?: Scope): Promise<ParsedFile[]> {
    if (entries.length === 0) return [];
    const shelf = await this.#cache.shelf<Reading>(`devices ${familyOf(entries.map(({ path }) => path))}`, SLACK);
    const vendors = await declaredVendors(entries, scope);
    const files = new Map<TreeEntry, ParsedFile>();
    for (const entry of entries) {
      if (entry.kind !== "file" || entry.id === undefined) continue;
      const reading = this.#recall(shelf, keyOf(entry.id, entry.path, vendors.get(entry)));
      if (reading) files.set(entry, { id: entry.id, ...reading });
    }
    const readAll = async (unknown: readonly TreeEntry[], isWhole: (reading: Reading) => boolean) => {
      const [contents, decode] = await Promise.all([tree.read(unknown), loadDecoder()]);
      // Nothing is awaited from here on, so two sides that load at once cannot both parse a file.
      for (const [index, content] of contents.entries()) {
        const entry = unknown[index];
        if ("problem" in content) {
          files.set(entry, { kind: "unreadable", ...content });
          continue;
        }
        const vendor = vendors.get(entry);
        const key = keyOf(content.id, entry.path, vendor);
        const known = this.#recall(shelf, key);
        const reading =
          known && isWhole(known)
            ? known
            : this.#keep(shelf, key, readConfig(entry.path, decode(content.bytes), vendor));
        files.set(entry, { id: content.id, ...reading });
      }
    };
    await readAll(
      entries.filter((entry) => !files.has(entry)),
      () => true,
    );
    if ([...files.values()].some((file) => file.kind === "device" && mayBeCabledByDescriptions(file.device))) {
      const short = entries.filter((entry) => lacksDescriptions(files.get(entry)));
      if (short.length > 0) await readAll(short, (reading) => !lacksDescriptions(reading));
    }
    return entries.flatMap((entry) => files.get(entry) ?? []);
  }

  #recall(shelf: Shelf<Reading>, key: string): Reading | undefined {
    const reading = this.#readings.get(key) ?? shelf.get(key);
    return reading && this.#keep(shelf, key, reading);
  }

  #keep(shelf: Shelf<Reading>, key: string, reading: Reading): Reading {
    this.#readings.set(key, reading);
    if (reading.kind === "device") keys.set(reading.device, key);
    if (shelf.get(key) || (reading.kind === "device" && holdsSecrets(reading.device))) return reading;
    shelf.set(key, withoutDescriptions(reading));
    return reading;
  }
}
