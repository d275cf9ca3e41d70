/** respec's cache, kept between runs by the Actions cache. No fault of that service changes a result. */
import { existsSync } from "node:fs";
import { messageOf } from "../github/api.ts";
import { type Cache, openCache } from "../pipeline/cache.ts";
import { log } from "./output.ts";

/** A hash of the sources, put in by the build. */
declare const BUILD_ID: string;

export interface ActionCache extends Cache {
  /** Starts the download, which the first shelf waits for. A command that analyses nothing needs none. */
  restore(): void;
  upload(commit: string): Promise<void>;
}

/** Entries cannot be overwritten, so each commit has a key, and the newest under the prefix is restored. */
export function openActionCache(dir: string, enabled: boolean): ActionCache {
  const local = openCache({ dir, enabled, version: BUILD_ID });
  const prefix = `respec-${BUILD_ID}-`;
  const withService = async (use: (service: typeof import("@actions/cache")) => Promise<unknown>) => {
    try {
      const service = enabled ? await import("@actions/cache") : undefined;
      if (service?.isFeatureAvailable()) await use(service);
    } catch (error) {
      log.info(`The Actions cache was not used: ${messageOf(error)}`);
    }
  };
  let restored: Promise<void> | undefined;
  return {
    persists: local.persists,
    restore() {
      restored ??= withService((service) => service.restoreCache([dir], prefix, [prefix]));
    },
    async shelf<T>(name: string) {
      await restored;
      return local.shelf<T>(name);
    },
    save: () => local.save(),
    upload: (commit) => withService(async (service) => existsSync(dir) && service.saveCache([dir], prefix + commit)),
  };
}
