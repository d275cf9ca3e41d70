/** A tree to its networks. Every file ends as a device, as unread, or as passed over. */
import type { Cabling } from "../model/cabling.ts";
import type { Device } from "../model/device.ts";
import { InputError } from "../model/input-error.ts";
import { cablingFormatOf, isSideFile, loadSideFiles } from "./cabling-files.ts";
import type { DeviceCache, ParsedFile } from "./device-cache.ts";
import { findNetworks, type Group, membersAmong, type ReadFile, withDistinctNames } from "./discovery.ts";
import { isInDocs, kindOfName, SETTINGS_FILE } from "./file-names.ts";
import { extensionOf, foldersAround, isUnder, joinPath, relativeTo } from "./paths.ts";
import { type Candidate, selectByName, selectDeclared, withoutIgnored } from "./selection.ts";
import {
  DEFAULT_SETTINGS,
  type Named,
  type NetworkSettings,
  type Scope,
  type Settings,
  settingsFiles,
  withNames,
} from "./settings.ts";
import { loadDecoder, PROBLEMS, type Tree, type TreeEntry } from "./tree.ts";

const MAX_CANDIDATES = 50_000;

export interface NetworkFiles {
  /** The same on base and head: the name in the settings, else its folder, "" for the root. */
  readonly name: string;
  readonly settings: NetworkSettings;
  /** In the order of their files. */
  readonly devices: Device[];
  cabling?: Cabling;
  /** By `Device.file`. */
  readonly files: Map<string, ConfigFile>;
  readonly unread: UnreadFile[];
  readonly passedOver: string[];
  /** Its `configs` patterns, or its `path`, that select no file of this tree. */
  readonly unmatched: Named[];
}

/** What people call a network: the root is ".". */
export const networkLabel = ({ name }: NetworkFiles): string => name || ".";

/** Whether a router's config is among the files that were not understood. */
export const hasUnreadDevice = ({ unread }: NetworkFiles): boolean => unread.some(({ device }) => device);

export const hasConfigs = (files: NetworkFiles): boolean => files.devices.length > 0 || hasUnreadDevice(files);

export interface ConfigFile {
  /** Equal for equal bytes. */
  readonly id: string;
  /** Calls made together are read together. */
  text(): Promise<string>;
}

export interface UnreadFile {
  readonly file: string;
  /** A clause such as "symbolic links are not followed". It quotes nothing from the file. */
  readonly reason: string;
  readonly id: string;
  /** Whether it stands for a device, rather than for something about the network. */
  readonly device: boolean;
}

/**
 * The networks of a tree, sorted by name. The settings may be another tree's. A base's faulty cabling is left unread,
 * so that a change can mend it.
 */
export async function loadSnapshot(
  tree: Tree,
  settings: Settings | undefined,
  parsed: DeviceCache,
  side: "base" | "head" = "head",
): Promise<NetworkFiles[]> {
  const { scopes } = settings ?? DEFAULT_SETTINGS;
  const entriesOf = new Map(scopes.map(({ folder }) => [folder, [] as TreeEntry[]]));
  for (const entry of tree.entries) {
    const folder = scopes.length > 1 ? foldersAround(entry.path).find((around) => entriesOf.has(around)) : "";
    entriesOf.get(folder ?? "")?.push(entry);
  }
  const loaded = await Promise.all(
    scopes.map((scope) => loadScope(tree, scope, entriesOf.get(scope.folder) ?? [], parsed)),
  );
  const placed = loaded.flatMap(({ networks }) => networks).sort((a, b) => (a.network.name < b.network.name ? -1 : 1));
  const visible = new Set(loaded.flatMap(({ visible }) => visible));
  const sideFiles = tree.entries.filter((entry) => isSideFile(entry.path) && visible.has(entry));
  const read: (readonly string[])[] = [];
  for (const owner of placed) read.push(await loadCabling(tree, owner, sideFiles, side));
  await accountForRest(tree, placed, visible, read.flat());
  return placed.map(({ network }) => network);
}

interface PlacedNetwork {
  readonly network: NetworkFiles;
  readonly folder: string;
  /** Patterns from `folder`. */
  readonly ignore: readonly Named[];
}

async function loadScope(tree: Tree, scope: Scope, entries: readonly TreeEntry[], cache: DeviceCache) {
  const visible = await withoutIgnored(entries, scope.folder, scope.ignore);
  const read = async (candidates: readonly Candidate[]): Promise<ReadFile[]> => {
    if (candidates.length > MAX_CANDIDATES) {
      throw new InputError({
        code: "too-many-files",
        message: `${tree.label} has more than ${MAX_CANDIDATES} files that may be configs. Narrow them with \`configs\` or \`ignore\` in ${SETTINGS_FILE}.`,
      });
    }
    const parsed = await cache.parse(
      tree,
      candidates.map(({ entry }) => entry),
      scope,
    );
    return candidates.map((candidate, index) => ({ parsed: parsed[index], ...candidate }));
  };

  const declared = scope.networks;
  const groups: (Group & { overrides?: Partial<NetworkSettings>; ignore?: readonly Named[]; unmatched?: Named[] })[] =
    declared
      ? await Promise.all(
          declared.map(async (network) => {
            const { candidates, unmatched } = await selectDeclared(visible, network, declared);
            return { ...network, folder: network.path.name, members: membersAmong(await read(candidates)), unmatched };
          }),
        )
      : findNetworks(await read(selectByName(visible, scope.folder, "none")), scope.folder);

  const contents = groups.map((group) => collect(tree, group, scope));
  const routers = contents.map(({ devices }) => new Set(devices.map(({ name }) => name.toLowerCase())));
  const networks = groups.map(({ name, folder, overrides, ignore = [], unmatched = [] }, index): PlacedNetwork => {
    const settings = { ...inheritedBy(routers[index], routers, scope.defaults), ...overrides };
    return { folder, ignore, network: { name, settings, ...contents[index], passedOver: [], unmatched } };
  });
  return { networks, visible };
}

function collect(tree: Tree, { members }: Group, scope: Scope): Pick<NetworkFiles, "devices" | "files" | "unread"> {
  const devices = new Map<string, Device>();
  const files = new Map<string, ConfigFile>();
  const unread: UnreadFile[] = [];
  for (const { entry, parsed } of withDistinctNames(members)) {
    if (parsed.kind !== "device") {
      unread.push({ file: entry.path, reason: reasonFor(parsed), id: parsed.id, device: true });
      continue;
    }
    const { device, id } = parsed;
    const first = devices.get(device.name.toLowerCase());
    if (first) throw duplicateHostname(tree, first, device, scope);
    devices.set(device.name.toLowerCase(), device);
    files.set(device.file, { id, text: () => textOf(tree, entry) });
  }
  return { devices: [...devices.values()], files, unread };
}

function reasonFor(parsed: Exclude<ParsedFile, { kind: "device" }>): string {
  if (parsed.kind === "unreadable") return parsed.problem;
  if (parsed.kind === "foreign") return `${parsed.vendor} configs are not supported`;
  return `this is not recognised as a router's config; if it is none, add it to \`ignore\` in ${SETTINGS_FILE}`;
}

async function textOf(tree: Tree, entry: TreeEntry): Promise<string> {
  const [decode, [content]] = await Promise.all([loadDecoder(), tree.read([entry])]);
  if ("bytes" in content) return decode(content.bytes);
  throw new InputError({ code: "unreadable-file", message: `${content.problem}.`, place: { file: entry.path } });
}

function duplicateHostname(tree: Tree, first: Device, second: Device, { folder }: Scope): InputError {
  return new InputError({
    code: "duplicate-hostname",
    place: { file: second.file, line: second.line },
    message:
      `${first.file}:${first.line} also declares the hostname ${second.name} (in ${tree.label}). Rename one router or, ` +
      `in ${joinPath(folder, SETTINGS_FILE)}, list a stale copy under \`ignore\` or separate networks under \`networks\`.`,
  });
}

/**
 * A router or port named at the top level applies to the networks that have its router. One that no network has stays in
 * all of them, so that a misspelt name is reported when it is resolved.
 */
function inheritedBy(own: Set<string>, all: readonly Set<string>[], defaults: NetworkSettings): NetworkSettings {
  const applies = (router: string) => own.has(router) || !all.some((routers) => routers.has(router));
  return withNames(defaults, (names) => names.filter(({ name }) => applies(name.split(":")[0].toLowerCase())));
}

/** Returns the paths that it read. */
async function loadCabling(tree: Tree, owner: PlacedNetwork, entries: readonly TreeEntry[], side: "base" | "head") {
  const { network, folder, ignore } = owner;
  const own = await withoutIgnored(entries, folder, ignore);
  const { cabling, taken, unread } = await loadSideFiles(tree, own, { folder, devices: network.devices }, side);
  if (cabling) network.cabling = cabling;
  network.unread.push(...unread.map((file) => ({ ...file, device: false })));
  return taken;
}

/** Gives each remaining file to the innermost network around it, or else to the first. */
async function accountForRest(
  tree: Tree,
  placed: readonly PlacedNetwork[],
  visible: ReadonlySet<TreeEntry>,
  read: readonly string[],
) {
  if (placed.length === 0) return;
  const taken = new Set(
    placed.flatMap(({ network }) => [...network.files.keys(), ...network.unread.map(({ file }) => file)]),
  );
  for (const { path } of settingsFiles(tree)) taken.add(path);
  for (const path of read) taken.add(path);
  const byFolder = new Map(placed.toReversed().map((owner) => [owner.folder, owner]));

  for (const entry of tree.entries) {
    if (taken.has(entry.path)) continue;
    const owner = byFolder.get(foldersAround(entry.path).find((folder) => byFolder.has(folder)) ?? "");
    const { network, folder, ignore } = owner ?? placed[0];
    const reason = visible.has(entry) ? sideFileReason(entry, owner) : undefined;
    if (reason && (!owner || (await withoutIgnored([entry], folder, ignore)).length > 0)) {
      const [{ id }] = await tree.read([entry]);
      network.unread.push({ file: entry.path, reason, id, device: false });
    } else network.passedOver.push(entry.path);
  }
  for (const { network } of placed) network.unread.sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** Why a file that is no device, yet may bear on the result, was not read. */
function sideFileReason({ path, kind }: TreeEntry, owner: PlacedNetwork | undefined): string | undefined {
  if (isInDocs(owner && isUnder(path, owner.folder) ? relativeTo(path, owner.folder) : path)) return undefined;
  if (kind === "submodule") return PROBLEMS.submodule;
  const name = kindOfName(path);
  // It may lead to a folder of configs.
  if (kind === "link" && name === "candidate" && extensionOf(path) === "") return PROBLEMS.link;
  if (cablingFormatOf(path) && owner) return "a network has one cabling file, which lies beside its configs/ folder";
  if (name !== "settings") return undefined;
  return "settings are read from the root or, where it has none, from beside a configs/ folder";
}
