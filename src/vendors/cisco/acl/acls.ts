/** Access lists, and the lines that apply them to ports. */
import { memo } from "../../../model/collections.ts";
import type { Family } from "../../../packets/address.ts";
import { block, type Command, command, gap, irrelevant, Mode, undoable, vocabulary } from "../../commands/grammar.ts";
import { forFamily, type Words } from "../../commands/words.ts";
import { ofIpv6 } from "../base/unmodelled.ts";
import type { CiscoConfig, Named } from "../config.ts";
import { SequencedList } from "../sequenced-list.ts";
import type { CiscoPacketMatch } from "./entry.ts";

export interface CiscoAclEntry extends CiscoPacketMatch {
  readonly permit: boolean;
  readonly line: number;
}

export interface CiscoAcl {
  readonly family: Family;
  readonly line: number;
  /** Otherwise its entries name a source alone. */
  readonly extended: boolean;
  readonly entries: SequencedList<CiscoAclEntry>;
}

export type EntryReader = (words: Words, extended: boolean) => CiscoPacketMatch;

const SEQUENCE_STEP = 10;

/** Each family has names of its own. */
export function aclsOf(config: CiscoConfig, family: Family): Map<string, CiscoAcl> {
  if (family === 4) return config.acls;
  config.acls6 ??= new Map();
  return config.acls6;
}

export function obtainAcl(
  words: Words,
  config: CiscoConfig,
  name: string,
  extended: boolean,
  family: Family = 4,
): CiscoAcl {
  const acl = memo(aclsOf(config, family), name, () => ({
    family,
    line: words.line,
    extended,
    entries: new SequencedList<CiscoAclEntry>(SEQUENCE_STEP),
  }));
  if (acl.extended !== extended) words.expected("one kind of ACL, standard or extended, under one name");
  return acl;
}

const removalByNumber = (): Command<CiscoAcl> =>
  command(
    "<n>, sequence <n>",
    (words) => {
      words.entryOf("entry", words.index);
      words.expected("permit, deny or remark");
    },
    (words, acl) => {
      words.entryOf("entry");
      words.end();
      acl.entries.removeAt(words.index ?? 0);
    },
  );

export function aclMode(read: EntryReader, others: () => Command<CiscoAcl>[] = () => []): Mode<CiscoAcl> {
  const edit = (permit: boolean) => (words: Words, acl: CiscoAcl) => {
    words.entryOf("entry", words.index);
    const entry = { permit, line: words.line, ...forFamily(acl.family, words, () => read(words, acl.extended)) };
    // IOS's IPv6 entries may end with their number.
    words.entryOf("entry", words.index);
    if (words.negated) acl.entries.remove(entry);
    else acl.entries.add(words.index, entry);
  };
  return new Mode(() => [
    undoable("permit, <n> permit, sequence <n> permit", edit(true)),
    undoable("deny, <n> deny, sequence <n> deny", edit(false)),
    removalByNumber(),
    irrelevant("remark, <n> remark, sequence <n> remark, statistics, counters"),
    ...others(),
  ]);
}

export function readAclName(words: Words): string {
  const name = words.name("an ACL name");
  words.defines("acl", name);
  return name;
}

export function namedAcl(
  keywords: string,
  mode: Mode<CiscoAcl>,
  readIsExtended: (words: Words) => boolean = () => true,
  family: Family = 4,
): Command<CiscoConfig> {
  function open(words: Words, config: CiscoConfig): CiscoAcl {
    // As keywords in the table, these would also claim the lists called `LOG` and `MATCH`.
    if (/^(?:log-update|match-local-traffic|maximum)$/.test(words.word)) words.ignore();
    const extended = readIsExtended(words);
    return obtainAcl(words, config, readAclName(words), extended, family);
  }
  function undo(words: Words, config: CiscoConfig): void {
    readIsExtended(words);
    aclsOf(config, family).delete(readAclName(words));
  }
  return block(keywords, mode, open, { undo });
}

export const ipv6Acl = (mode: Mode<CiscoAcl>, readIsExtended?: (words: Words) => boolean): Command<CiscoConfig> =>
  namedAcl("ipv6 access-list", mode, readIsExtended, 6);

export function resequence(words: Words, acl: CiscoAcl | undefined): void {
  const start = words.acceptInteger("a sequence number", 1, 0xffffffff) ?? SEQUENCE_STEP;
  const step = words.acceptInteger("a step", 1, 0xffffffff) ?? SEQUENCE_STEP;
  words.end();
  acl?.entries.resequence(start, step);
}

export const resequenceCommand = (keywords: string, family: Family = 4): Command<CiscoConfig> =>
  command(keywords, (words, config) => resequence(words, aclsOf(config, family).get(readAclName(words))));

export const vlanFilterCommands = (): Command<CiscoConfig>[] => [
  gap("vlan access-map", "a VLAN filter", { children: vocabulary("match, action, statistics") }),
  gap("vlan filter", "a VLAN filter"),
];

export interface CiscoAclPort {
  inAcl?: Named;
  outAcl?: Named;
  inAcl6?: Named;
  outAcl6?: Named;
}

/** `NAME in`, with the platform's words for the two directions. Each `option` leaves the filtering as it is. */
export function applyAcl(
  words: Words,
  port: CiscoAclPort,
  family: Family,
  [inward, outward] = ["in", "out"],
  option?: RegExp,
): void {
  const unnamed = words.negated && [inward, outward].includes(words.word.toLowerCase());
  const name = unnamed ? "" : words.reference("acl");
  const direction = words.keyword(inward, outward);
  while (option?.test(words.word)) words.take();
  words.end();
  words.slot(direction);
  port[`${direction === inward ? "in" : "out"}Acl${family === 6 ? "6" : ""}`] = words.negated
    ? undefined
    : { name, line: words.line };
}

export const PORT_ACL = "an ACL on a switch port";

export const aclPortCommands = (): Command<CiscoAclPort>[] => [
  undoable("ip access-group", (words, port) => applyAcl(words, port, 4)),
  undoable("ipv6 traffic-filter, ipv6 access-group", (words, port) => applyAcl(words, port, 6)),
  gap("ipv6 port traffic-filter", ofIpv6(PORT_ACL)),
  gap("ip port access-group", PORT_ACL),
];
