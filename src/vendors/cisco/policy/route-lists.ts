/** Prefix and AS-path lists, and what all kinds of list share. */
import { memo } from "../../../model/collections.ts";
import type { CommunityEntry, PrefixEntry, RegexEntry } from "../../../model/route-policy.ts";
import { addressFromBits, type Family, widthOf } from "../../../packets/address.ts";
import { prefixOf, prefixPattern } from "../../../packets/prefix.ts";
import { type Command, undoable } from "../../commands/grammar.ts";
import { forFamily, type Words } from "../../commands/words.ts";
import type { CiscoConfig } from "../config.ts";
import { SequencedList } from "../sequenced-list.ts";
import { characterRegex, type RegexFlavour, readPattern } from "./regex.ts";
import type { CiscoClause } from "./route-maps.ts";

export type CiscoList<Entry> = SequencedList<Entry & { readonly permit: boolean; readonly line: number }>;

export interface CiscoPathEntry extends RegexEntry {
  /** `regex` is still as written, since its meaning depends on `pathRegexMode`. */
  readonly written?: boolean;
  /** The entry holds only for routes with this origin. */
  readonly origin?: number;
}

export interface CiscoRouteLists {
  readonly prefixLists: Map<string, CiscoList<PrefixEntry>>;
  prefixLists6?: Map<string, CiscoList<PrefixEntry>>;
  readonly asPathLists: Map<string, CiscoList<CiscoPathEntry>>;
  readonly communityLists: Map<string, CiscoList<CommunityEntry>>;
  extendedCommunityLists?: Map<string, CiscoList<CommunityEntry>>;
  largeCommunityLists?: Map<string, CiscoList<CommunityEntry>>;
  /** Access lists that filter routes alone, and so never packets. */
  routeAcls?: Map<string, CiscoList<PrefixEntry>>;
  routeAcls6?: Map<string, CiscoList<PrefixEntry>>;
  policyLists?: Map<string, CiscoClause>;
  pathRegexMode?: "asn" | "string";
  /** The line of `ip bgp-community new-format`. */
  newCommunityFormat?: number;
}

export const anyPrefix = (family: Family): PrefixEntry => ({
  pattern: prefixPattern({ address: addressFromBits(family, 0n), length: 0 }),
  minLength: 0,
  maxLength: widthOf(family),
});

/** Each family has names of its own. */
export function prefixListsOf(
  config: CiscoRouteLists,
  kind: "acl" | "prefix-list",
  family: Family,
): Map<string, CiscoList<PrefixEntry>> {
  const field = `${kind === "acl" ? "routeAcls" : "prefixLists"}${family === 6 ? "6" : ""}` as const;
  const lists = config[field] ?? new Map();
  Object.assign(config, { [field]: lists });
  return lists;
}

/** Reads `permit|deny ...` as an entry of the list, or the rest where the `action` is known. The `no` form removes one. */
export function editEntry<Entry>(
  words: Words,
  list: () => CiscoList<Entry>,
  sequenceNumber: number | undefined,
  read: (words: Words) => Entry,
  action?: boolean,
): void {
  if (words.negated && words.done && sequenceNumber !== undefined) {
    list().removeAt(sequenceNumber);
    return;
  }
  const permit = action ?? words.keyword("permit", "deny") === "permit";
  const entry = { permit, line: words.line, ...read(words) };
  words.end();
  if (words.negated) list().remove(entry);
  else list().add(sequenceNumber, entry);
}

export function readListName(words: Words, kind: string): string {
  const name = words.name(`the name of the ${kind}`);
  words.defines(kind, name);
  return name;
}

export const obtainList = <Entry>(lists: Map<string, CiscoList<Entry>>, name: string, step = 5): CiscoList<Entry> =>
  memo(lists, name, () => new SequencedList(step));

/** Reads `[seq N] permit|deny ...` after a list's name. The `no` form removes an entry, or the list if it names none. */
export function editNamedList<Entry>(
  words: Words,
  { kind, name, step, family }: { kind: string; name: string; step?: number; family?: Family },
  lists: Map<string, CiscoList<Entry>>,
  read: (words: Words) => Entry,
): void {
  if (words.word.length > 2 && words.accept("description", "remark")) {
    words.ignore();
    return;
  }
  const sequenceNumber = words.accept("seq") && words.integer("a sequence number");
  words.entryOf(`${family === 6 ? "ipv6 " : ""}${kind} ${name}`, sequenceNumber);
  if (words.negated && words.done && sequenceNumber === undefined) lists.delete(name);
  else editEntry(words, () => obtainList(lists, name, step), sequenceNumber, read);
}

export const editList = <Entry>(
  words: Words,
  kind: string,
  lists: Map<string, CiscoList<Entry>>,
  read: (words: Words) => Entry,
): void => editNamedList(words, { kind, name: readListName(words, kind) }, lists, read);

export function readPrefixEntry(words: Words, family: Family): PrefixEntry {
  if (words.acceptExact("any")) return anyPrefix(family);
  const { address, length } = words.addressWithLength(family);
  const bounds: { ge?: number; le?: number; eq?: number } = {};
  while (!words.done) {
    const bound = words.keyword("ge", "le", "eq", "mask");
    if (bound === "mask") words.reject("a prefix list entry with a mask");
    bounds[bound] = words.integer("a prefix length", length, widthOf(family));
  }
  const minLength = bounds.eq ?? bounds.ge ?? length;
  const maxLength = bounds.eq ?? bounds.le ?? (bounds.ge === undefined ? length : widthOf(family));
  if (minLength > maxLength) words.expected("ge to be at most le");
  return { pattern: prefixPattern(prefixOf(address, length)), minLength, maxLength };
}

/** One line of a list of prefixes, from its name on. */
export const prefixListCommand = (
  keywords: string,
  kind: "acl" | "prefix-list",
  family: Family,
  read: (words: Words, family: Family) => PrefixEntry,
): Command<CiscoConfig> =>
  undoable(keywords, (words, config) => {
    if (words.acceptExact("sequence-number")) return words.ignore();
    const list = { kind, name: readListName(words, kind), family };
    forFamily(family, words, () =>
      editNamedList(words, list, prefixListsOf(config, kind, family), () => read(words, family)),
    );
  });

export const prefixListCommands = (): Command<CiscoConfig>[] => [
  prefixListCommand("ip prefix-list", "prefix-list", 4, readPrefixEntry),
  prefixListCommand("ipv6 prefix-list", "prefix-list", 6, readPrefixEntry),
];

export const asPathListCommand = (keywords: string, flavour: RegexFlavour): Command<CiscoConfig> =>
  undoable(keywords, (words, config) =>
    editList(words, "as-path-list", config.asPathLists, () => ({
      regex: characterRegex(readPattern(words), flavour),
    })),
  );
