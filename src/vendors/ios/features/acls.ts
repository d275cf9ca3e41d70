import {
  aclMode,
  aclPortCommands,
  type EntryReader,
  ipv6Acl,
  namedAcl,
  obtainAcl,
  resequenceCommand,
  vlanFilterCommands,
} from "../../cisco/acl/acls.ts";
import { forIpv6, readExtendedMatch, readStandardMatch } from "../../cisco/acl/entry.ts";
import {
  objectGroup,
  readAddressMember,
  readIpv6Member,
  readPortMember,
  readServiceMember,
} from "../../cisco/acl/object-groups.ts";
import {
  ND_ADVERTISEMENT,
  ND_SOLICITATION,
  protocolNames,
  tcpPortNames,
  udpPortNames,
} from "../../cisco/acl/packet-names.ts";
import type { AclSyntax } from "../../cisco/acl/traits.ts";
import type { CiscoConfig } from "../../cisco/config.ts";
import type { Platform } from "../../cisco/platform.ts";
import { type Command, gap, irrelevant, undoable } from "../../commands/grammar.ts";
import type { Words } from "../../commands/words.ts";

const syntax: AclSyntax = {
  protocols: protocolNames,
  tcpPorts: tcpPortNames,
  udpPorts: udpPortNames,
  groups: { service: ["object-group"], addresses: ["object-group", "addrgroup"], ports: ["portgroup"] },
  listedFlags: "any",
  tagsLogs: true,
};

const readEntry: EntryReader = (words, extended) => (extended ? readExtendedMatch : readStandardMatch)(words, syntax);

function numberedEntry(words: Words, config: CiscoConfig): void {
  const number = words.index ?? 0;
  const name = String(number);
  words.defines("acl", name);
  const action = words.negated ? undefined : words.accept("permit", "deny", "remark", "dynamic");
  if (action === "remark") {
    words.ignore();
    return;
  }
  words.entryOf(`acl ${name}`);
  if (words.negated) {
    // Whatever follows the number, IOS removes the whole list.
    config.acls.delete(name);
    words.skip();
    return;
  }
  const extended = (number >= 100 && number <= 199) || (number >= 2000 && number <= 2699);
  const standard = (number >= 1 && number <= 99) || (number >= 1300 && number <= 1999);
  if (!extended && !standard) words.reject("an ACL for a protocol other than IPv4");
  if (action === "dynamic") words.reject("a reflexive or dynamic ACL");
  if (!action) words.expected("permit, deny or remark");
  const entry = { permit: action === "permit", line: words.line, ...readEntry(words, extended) };
  obtainAcl(words, config, name, extended).entries.add(undefined, entry);
}

function globalCommands(): Command<CiscoConfig>[] {
  const syntax6 = forIpv6(syntax);
  const stateful = () => [
    undoable("evaluate, <n> evaluate, dynamic, <n> dynamic", (words) => {
      words.entryOf("entry", words.index);
      words.reject("a reflexive or dynamic ACL");
    }),
  ];
  const mode = aclMode(readEntry, stateful);
  const nesting = "group-object";
  return [
    undoable("access-list <n>", numberedEntry),
    namedAcl("ip access-list standard", mode, () => false),
    namedAcl("ip access-list extended", mode),
    resequenceCommand("ip access-list resequence"),
    objectGroup("object-group network, object-group ip address", "addresses", {
      nesting,
      read: (words) => readAddressMember(words, "subnet"),
    }),
    objectGroup("object-group service", "service", { nesting, read: (words) => readServiceMember(words, syntax) }),
    objectGroup("object-group ip port", "ports", { read: (words) => readPortMember(words, syntax) }),
    ipv6Acl(aclMode((words) => readExtendedMatch(words, syntax6), stateful)),
    objectGroup("object-group v6-network", "addresses6", { nesting, read: readIpv6Member }),
    objectGroup("object-group v6-service", "service6", { nesting, read: (words) => readServiceMember(words, syntax6) }),
    gap("object-group", "this kind of object group"),
    irrelevant("ip access-list log-update, ip access-list logging, ip access-list persistent, access-list compiled"),
    gap("ip access-list role-based", "a role-based ACL"),
    ...vlanFilterCommands(),
  ];
}

export const acls: Platform["acls"] = {
  traits: { undefinedAcl: "permits", implicitIcmp6: [ND_ADVERTISEMENT, ND_SOLICITATION] },
  globalCommands,
  interfaceCommands: aclPortCommands,
};
