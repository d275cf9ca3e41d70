/** Gives the base's lists, policies and groups the names that they have in the head, so that only real edits remain. */

import { append, groupBy } from "../model/collections.ts";
import { flatten, kindOf, nameOf, type Statement } from "../model/statement.ts";

/** Things are spelt as in `Statement.defines`. */
type Renames = ReadonlyMap<string, string>;

const thingsOf = ({ defines, uses = [] }: Statement): readonly string[] => (defines ? [defines, ...uses] : uses);

function respell(text: string, names: ReadonlyMap<string, string>): string {
  return text.replace(/\S+/g, (word) => names.get(word) ?? word);
}

/** By what a line and its headers say apart from these things' names, the things that it mentions. */
function mentions(statements: readonly Statement[], things: ReadonlySet<string>): Map<string, string[]> {
  const blanks = new Map([...things].map((thing) => [nameOf(thing), "*"]));
  const found = new Map<string, string[]>();
  const visit = (statement: Statement, context: string, holder: string | undefined) => {
    const shape = `${context}\n${respell(statement.text, blanks)}`;
    for (const thing of new Set([...thingsOf(statement), ...(holder ? [holder] : [])])) {
      // The name of a VRF is part of its meaning, and a numbered ACL is written unlike a named one.
      const kind = `${kindOf(thing)} ${/^\d+$/.test(nameOf(thing))}`;
      if (things.has(thing) && kindOf(thing) !== "vrf") append(found, `${kind}${shape}`, thing);
    }
    for (const child of statement.children) visit(child, shape, statement.defines ?? holder);
  };
  for (const statement of statements) visit(statement, "", undefined);
  return found;
}

/** Pairs what only the base mentions with what only the head does, those with the most lines in common first. */
function findRenames(base: readonly Statement[], head: readonly Statement[]): Renames {
  const sides = [flatten(base), flatten(head)];
  const named = sides.map((side) => new Set(side.flatMap(thingsOf)));
  // A line that was not understood may use a name in a way that is not known.
  const doubted = new Set(sides.flat().flatMap((statement) => (statement.doubt ? thingsOf(statement) : [])));
  const [gone, fresh] = [0, 1].map(
    (side) => new Set([...named[side]].filter((thing) => !named[1 - side].has(thing) && !doubted.has(thing))),
  );
  const renames = new Map<string, string>();
  if (gone.size === 0 || fresh.size === 0) return renames;

  const inHead = mentions(head, fresh);
  const votes = [...mentions(base, gone)].flatMap(([shape, olds]) => {
    const news = inHead.get(shape) ?? [];
    return olds.slice(0, news.length).map((old, i) => [old, news[i]]);
  });
  for (const [[old, now]] of [...groupBy(votes, String).values()].sort((a, b) => b.length - a.length)) {
    if (!renames.has(old) && fresh.delete(now)) renames.set(old, now);
  }
  return renames;
}

function rename(statement: Statement, renames: Renames): Statement {
  const { text, slot, sequence, defines, uses } = statement;
  const children = statement.children.map((child) => rename(child, renames));
  const renamed = (thing: string) => renames.get(thing) ?? thing;
  const own = thingsOf(statement).filter((thing) => renames.has(thing));
  if (own.length === 0) return { ...statement, children };
  const names = new Map(own.map((thing) => [nameOf(thing), nameOf(renamed(thing))]));
  return {
    ...statement,
    text: respell(text, names),
    slot: slot && respell(slot, names),
    sequence: sequence && respell(sequence, names),
    defines: defines && renamed(defines),
    uses: uses?.map(renamed),
    children,
  };
}

/** Undefined where nothing was renamed. A name may also be a keyword, so the caller checks that the meaning is kept. */
export function withNamesOf(base: readonly Statement[], head: readonly Statement[]): Statement[] | undefined {
  const renames = findRenames(base, head);
  return renames.size > 0 ? base.map((statement) => rename(statement, renames)) : undefined;
}
