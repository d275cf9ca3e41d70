/** The cache on disk. cacache gives atomic writes and checked reads; this adds bounds. No method rejects. */
import { existsSync, lstatSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export interface StoreLimits {
  readonly totalBytes: number;
  readonly shelves: number;
}

/** The directory may hold other things. Everything that is written or deleted is in this folder of it. */
const FOLDER = "respec-shelves";
const HOUR = 3_600_000;

const loadCacache = async () => (await import("cacache")).default;
type Cacache = Awaited<ReturnType<typeof loadCacache>>;

export class CacheStore {
  readonly #root: string;
  readonly #limits: StoreLimits;
  #wrote = false;
  /** Whether a write added a shelf or much to one. */
  #grew = false;

  constructor(dir: string, limits: StoreLimits) {
    this.#root = resolve(dir, FOLDER);
    this.#limits = limits;
  }

  async read(key: string): Promise<Buffer | undefined> {
    if (!existsSync(this.#root)) return undefined;
    return attempt(async () => {
      const cacache = await loadCacache();
      const entry = await cacache.get.info(this.#root, key);
      if (!entry) return undefined;
      const { data } = await cacache.get(this.#root, key);
      // The time of the content's file records its last use.
      await attempt(() => utimesSync(entry.path, new Date(), new Date()));
      return data;
    });
  }

  async write(key: string, data: Buffer): Promise<void> {
    await attempt(async () => {
      const cacache = await loadCacache();
      // The old entry goes first: cacache only appends to its index, and never replaces content that is damaged.
      const old = await attempt(() => cacache.get.info(this.#root, key));
      await this.#remove(cacache, key, old?.path);
      // Most processors have instructions for SHA-256, and none for the default SHA-512.
      const put = () => cacache.put(this.#root, key, data, { algorithms: ["sha256"] });
      const integrity = String(await put());
      // With its index entry lost, damaged content may still lie where the new content belongs.
      if (!old && !(await attempt(() => cacache.get.byDigest(this.#root, integrity)))) {
        await cacache.rm.content(this.#root, integrity);
        await put();
      }
      this.#wrote = true;
      this.#grew ||= !old || data.length - (old.size ?? 0) > this.#limits.totalBytes / this.#limits.shelves;
    });
  }

  /** Drops the shelves unused for longest, down to the limits. It lists the whole store, so small writes skip it. */
  async tidy(): Promise<void> {
    const stamp = join(this.#root, "tidied");
    await attempt(async () => {
      if (!this.#wrote || (!this.#grew && Date.now() - modified(stamp) < HOUR)) return;
      this.#wrote = this.#grew = false;
      writeFileSync(stamp, "");
      const cacache = await loadCacache();
      const entries = Object.values(await cacache.ls(this.#root)).map((entry) => ({
        ...entry,
        used: modified(entry.path),
      }));
      const kept = new Set<string>();
      let total = 0;
      for (const { key, path, size } of entries.sort((a, b) => b.used - a.used)) {
        total += size;
        if (total <= this.#limits.totalBytes && kept.size < this.#limits.shelves) kept.add(path);
        else await this.#remove(cacache, key, path);
      }
      for (const name of readdirSync(this.#root)) {
        if (name === "tmp" || name.startsWith("content-")) sweep(join(this.#root, name), kept);
      }
    });
  }

  async #remove(cacache: Cacache, key: string, content: string | undefined): Promise<void> {
    const removeEntry: (root: string, key: string, options: { removeFully: boolean }) => Promise<unknown> =
      cacache.rm.entry;
    await removeEntry(this.#root, key, { removeFully: true });
    if (content?.startsWith(this.#root)) rmSync(content, { force: true, recursive: true });
  }
}

const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/**
 * Removes what killed or racing runs left behind, and the folders that it empties. Anything recent may belong to
 * a run that is still writing. (`cacache.verify` would hash every shelf, and delete that run's files.)
 */
function sweep(path: string, kept: ReadonlySet<string>): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return true;
  const children = stats.isDirectory() ? readdirSync(path) : [];
  const remaining = children.filter((name) => !sweep(join(path, name), kept));
  if (remaining.length > 0 || kept.has(path) || Date.now() - stats.mtimeMs < HOUR) return false;
  rmSync(path, { force: true, recursive: true });
  return true;
}

async function attempt<T>(action: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch {
    return undefined;
  }
}
