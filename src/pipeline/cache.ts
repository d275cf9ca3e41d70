/**
 * Results kept between runs. The cache may vanish or be damaged at any time, so every fault of the disk reads
 * as a miss. Items are kept by the shelf, since an entry on disk for each costs more than parsing a config.
 */
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { CacheStore, type StoreLimits } from "./cache-store.ts";

export interface Shelf<T> {
  get(key: string): T | undefined;
  /** The value must survive a structured clone, and must not change afterwards. */
  set(key: string, value: T): void;
}

export interface Cache {
  /** Whether a later run may read it. */
  readonly persists: boolean;
  /**
   * A shelf is loaded whole, so put `familyOf` its network in the name to keep other networks off it.
   * It is written whole too, so one of cheap items may wait until more than `slack` of those in use are new.
   */
  shelf<T>(name: string, slack?: number): Promise<Shelf<T>>;
  /** Writes the shelves that gained something. Never rejects. */
  save(): Promise<void>;
}

export interface CacheLimits extends StoreLimits {
  readonly shelfBytes: number;
  /** A shelf keeps items that this run did not use up to this size, or the size of those it used if that is more. */
  readonly spareBytes: number;
}

export interface CacheOptions {
  /** Without one, or where not `enabled`, the cache lasts for this run. */
  readonly dir?: string;
  readonly enabled: boolean;
  /** The build's hash. No build reads another's shelves. */
  readonly version: string;
  readonly limits?: Partial<CacheLimits>;
}

const MB = 2 ** 20;
const LIMITS: CacheLimits = { shelfBytes: 128 * MB, spareBytes: 4 * MB, totalBytes: 512 * MB, shelves: 256 };

/** The XDG Base Directory Specification says to ignore a relative path. */
export function defaultCacheDir(env: Readonly<Record<string, string | undefined>>): string {
  const xdg = env.XDG_CACHE_HOME;
  return join(xdg && isAbsolute(xdg) ? xdg : join(env.HOME || homedir(), ".cache"), "respec");
}

/**
 * A short name for a set of files that does not depend on where they are checked out. It is the least hash of
 * their paths (MinHash), so two sets share it as often as they share paths, and one more file seldom changes it.
 */
export function familyOf(paths: Iterable<string>): string {
  let least = 2 ** 32;
  for (const path of paths) least = Math.min(least, crc32(path));
  return least.toString(16);
}

export function openCache({ dir, enabled, version, limits: given }: CacheOptions): Cache {
  const limits = { ...LIMITS, ...given };
  const store = enabled && dir ? new CacheStore(dir, limits) : undefined;
  const shelves = new Map<string, Promise<PackedShelf>>();
  return {
    persists: store !== undefined,
    shelf<T>(name: string, slack = 0) {
      const key = JSON.stringify([version, name]);
      if (!shelves.has(key)) shelves.set(key, loadShelf(key, store, slack));
      return shelves.get(key) as Promise<Shelf<T>>;
    },
    async save() {
      if (!store) return;
      await Promise.all(
        [...shelves].map(async ([key, loading]) => {
          const items = (await loading).pack(limits);
          if (items) await store.write(key, serialize({ key, items }));
        }),
      );
      await store.tidy();
    },
  };
}

/** Serialized one by one, so that a run decodes only what it asks for. The most recently used come first. */
type Items = Map<string, Uint8Array>;

async function loadShelf(key: string, store: CacheStore | undefined, slack: number): Promise<PackedShelf> {
  const stored = decode(await store?.read(key)) as { key?: string; items?: unknown } | undefined;
  return new PackedShelf(stored?.key === key && stored.items instanceof Map ? stored.items : new Map(), slack);
}

function decode(bytes: Uint8Array | undefined): unknown {
  try {
    return bytes && deserialize(bytes);
  } catch {
    return undefined;
  }
}

class PackedShelf implements Shelf<unknown> {
  readonly #stored: Items;
  readonly #used = new Map<string, unknown>();
  readonly #slack: number;
  #gained = 0;

  constructor(stored: Items, slack: number) {
    this.#stored = stored;
    this.#slack = slack;
  }

  get(key: string): unknown {
    if (this.#used.has(key)) return this.#used.get(key);
    const bytes = this.#stored.get(key);
    // Typed arrays come back as views of their input. The copy keeps them from carrying the shelf to a worker.
    const value = decode(bytes && new Uint8Array(bytes));
    if (value !== undefined) this.#used.set(key, value);
    return value;
  }

  set(key: string, value: unknown): void {
    if (this.#used.get(key) === value) return;
    this.#used.set(key, value);
    this.#stored.delete(key);
    this.#gained++;
  }

  /** What to write, or undefined where too little was gained. */
  pack({ shelfBytes, spareBytes }: CacheLimits): Items | undefined {
    if (this.#gained <= this.#slack * this.#used.size) return undefined;
    this.#gained = 0;
    const items: Items = new Map();
    let size = 0;
    const keep = (key: string, bytes: Uint8Array | undefined, bound: number) => {
      if (!bytes || items.has(key) || size + key.length + bytes.length > bound) return;
      items.set(key, bytes);
      size += key.length + bytes.length;
    };
    for (const [key, value] of this.#used) keep(key, this.#stored.get(key) ?? encode(value), shelfBytes);
    const bound = Math.min(shelfBytes, size + Math.max(size, spareBytes));
    for (const [key, bytes] of this.#stored) keep(key, bytes, bound);
    return items;
  }
}

function encode(value: unknown): Uint8Array | undefined {
  try {
    return serialize(value);
  } catch {
    return undefined;
  }
}
