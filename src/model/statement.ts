/** One command of a config, with the commands under it. Changes are found and replayed on these trees. */
export interface Statement {
  readonly line: number;
  /** What it says, with spacing, letter case and abbreviation normalised. May hold a secret: never shown or stored. */
  readonly text: string;
  /** The line as written, trimmed, with secrets masked. Safe to show. */
  readonly display: string;
  /** `irrelevant`: known to have no effect on routing or forwarding. A `gap` may have one, and is not modelled. */
  readonly outcome: "modelled" | "irrelevant" | "gap";
  /**
   * Why a change to this statement cannot be judged. Every gap has one. So has a modelled statement that works
   * through a gap: an entry of an ACL that NAT uses, or a line that applies an ACL with an entry not understood.
   */
  readonly doubt?: string;
  /** The `doubt` concerns edits alone. It cannot make the results of a device that is added or removed wrong. */
  readonly editsOnly?: boolean;
  /** Siblings with one `slot` are values of one setting (`ip ospf cost`), so a new one replaces the old. */
  readonly slot?: string;
  /** Siblings with one `sequence` take effect in their order (entries of an ACL). Other order means nothing. */
  readonly sequence?: string;
  /** The named list, policy or group that this defines or adds to, such as `acl BLOCK`. */
  readonly defines?: string;
  /** The named things that it refers to, spelt as in `defines`. */
  readonly uses?: readonly string[];
  readonly children: readonly Statement[];
}

/** The statements and all under them, each before its children. */
export function flatten(statements: readonly Statement[], all: Statement[] = []): Statement[] {
  for (const statement of statements) {
    all.push(statement);
    flatten(statement.children, all);
  }
  return all;
}

/** The two parts of what a statement defines or uses: its kind, a space, and its name. */
export const kindOf = (thing: string): string => thing.slice(0, thing.indexOf(" "));
export const nameOf = (thing: string): string => thing.slice(thing.indexOf(" ") + 1);
