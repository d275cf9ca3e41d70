import type { Gap } from "../../model/device.ts";
import type { Statement } from "../../model/statement.ts";
import type { Dialect } from "./dialect.ts";
import { findDoubts } from "./doubts.ts";
import type { Entry } from "./interpreter.ts";
import { keywordsOf, maskLine } from "./masking.ts";
import { type Doubt, noteDoubt } from "./words.ts";

const NO_CHILDREN: readonly Statement[] = [];

/** Turns the interpreter's records into statements, with what conversion found added by line. */
export function toStatements<Config>(
  dialect: Dialect<Config>,
  entries: readonly Entry[],
  lateGaps: readonly Gap[],
  lateDoubts: ReadonlyMap<number, Doubt>,
): Statement[] {
  const all: Entry[] = [];
  const collect = (entry: Entry): void => {
    all.push(entry);
    entry.children.forEach(collect);
  };
  entries.forEach(collect);

  const reasons = new Map(lateGaps.map((gap) => [gap.line, gap.reason]));
  for (const entry of all) {
    const late = lateDoubts.get(entry.line);
    if (late) noteDoubt(entry.notes, late);
    entry.reason ??= reasons.get(entry.line);
    if (entry.reason) entry.outcome = "gap";
  }
  const doubts = findDoubts(all, dialect);
  const keywords = keywordsOf(dialect.root);

  function convert(siblings: readonly Entry[]): Statement[] {
    // Where every entry of a list has a sequence number, their order in the file means nothing.
    const ordered = new Set(siblings.filter(({ notes }) => !notes.slot).map(({ notes }) => notes.sequence));
    return siblings.map((entry) => {
      const { slot, defines, uses, words } = entry.notes;
      const doubt = doubts.get(entry) ?? entry.notes.doubt;
      const sequence = sequenceOf(entry, ordered);
      return {
        line: entry.line,
        text: words.join(" "),
        display: maskLine(entry, keywords),
        // A line such as a key chain's is irrelevant only until a gap uses it.
        outcome: doubt && entry.outcome === "irrelevant" ? "modelled" : entry.outcome,
        doubt: doubt || undefined,
        editsOnly: doubt && !doubts.has(entry) ? true : undefined,
        slot: slot || undefined,
        sequence,
        defines: defines || undefined,
        uses: uses && [...new Set(uses)],
        children: entry.children.length > 0 ? convert(entry.children) : NO_CHILDREN,
      };
    });
  }
  return convert(entries);
}

function sequenceOf(entry: Entry, ordered: ReadonlySet<string | undefined>): string | undefined {
  const { sequence } = entry.notes;
  if (sequence) return ordered.has(sequence) ? sequence : undefined;
  // Nothing says that the order of unknown lines is free.
  if (entry.outcome !== "gap" || entry.tailKnown || entry.notes.slot) return undefined;
  return "unknown lines";
}
