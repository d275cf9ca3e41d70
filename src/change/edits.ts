/**
 * The edits between two versions of a config, and the config with any subset of them made.
 *
 * Both versions are woven into one tree of cells in a fixed order. An edit only switches cells on or off, so edits
 * are independent, and every subset keeps the order that each version gave its own statements.
 */
import { groupBy } from "../model/collections.ts";
import type { Statement } from "../model/statement.ts";
import { commonSubsequence } from "./common-subsequence.ts";

export interface Edit {
  /** All but `moved` take a block whole. What changed inside a moved block are edits of their own. */
  readonly kind: "added" | "removed" | "changed" | "moved";
  readonly base?: Statement;
  readonly head?: Statement;
  /** The enclosing statements, outermost first: the base's for `removed`, otherwise the head's. */
  readonly context: readonly Statement[];
}

export interface Patch {
  /** In the base's order, with what is new at the place where it goes. */
  readonly edits: readonly Edit[];
  /** The base with just these edits made. What an edit brings in keeps its line number in the head. */
  apply(chosen: ReadonlySet<Edit>): Statement[];
}

interface Cell {
  readonly statement: Statement;
  /** Present only where there are edits inside. */
  children?: Cell[];
  addedBy?: Edit;
  removedBy?: Edit;
}

/** The statements under one header, or at the top of a file. */
interface Block {
  readonly children: readonly Statement[];
  readonly context: readonly Statement[];
}

interface Sibling {
  readonly statement: Statement;
  readonly context: readonly Statement[];
}

interface BaseSibling extends Sibling {
  readonly cell: Cell;
  /** Cells that edits put next to this one. */
  readonly before: Cell[];
  readonly after: Cell[];
}

interface HeadSibling extends Sibling {
  /** Its counterpart, where that stays in place. */
  twin?: BaseSibling;
  /** What its edit puts in, and the list that takes it. */
  cells?: Cell[];
  target?: Cell[];
}

/** The siblings of one sequence, else of one slot, else of one text. Order matters only inside a group. */
interface Group {
  readonly base: BaseSibling[];
  readonly head: HeadSibling[];
}

const isRelevant = (statement: Statement): boolean =>
  statement.outcome !== "irrelevant" || statement.children.some(isRelevant);

const sameText = (a: readonly Statement[], b: readonly Statement[]): boolean =>
  a.length === b.length && a.every((one, i) => one.text === b[i].text && sameText(one.children, b[i].children));

function groupKey({ sequence, slot, text }: Statement): string {
  if (sequence !== undefined) return `sequence ${sequence}`;
  return slot !== undefined ? `slot ${slot}` : `text ${text}`;
}

/** Outside a sequence, saying a thing again adds nothing and a repeated header reopens its block: they are one unit. */
function unitsOf<T extends Sibling>(siblings: readonly T[]): T[][] {
  const units: T[][] = [];
  for (const sibling of siblings) {
    const { text, sequence } = sibling.statement;
    const last = units.at(-1);
    if (last && sequence === undefined && last[0].statement.text === text) last.push(sibling);
    else units.push([sibling]);
  }
  return units;
}

const textOf = (unit: readonly Sibling[]): string => unit[0].statement.text;

function weaveChildren(base: readonly BaseSibling[], head: readonly HeadSibling[]): void {
  const childrenOf = (unit: readonly Sibling[]) => unit.flatMap(({ statement }) => statement.children);
  if (sameText(childrenOf(base), childrenOf(head))) return;
  const blockOf = ({ statement, context }: Sibling) => ({
    children: statement.children,
    context: [...context, statement],
  });
  for (const [i, cells] of weave(base.map(blockOf), head.map(blockOf)).entries()) {
    if (cells.some((cell) => cell.addedBy ?? cell.removedBy ?? cell.children)) base[i].cell.children = cells;
  }
}

function move(base: readonly BaseSibling[], head: readonly HeadSibling[]): void {
  const [{ statement, context }] = head;
  const edit: Edit = { kind: "moved", base: base[0].statement, head: statement, context };
  head[0].cells = base.map(({ cell }) => ({ ...cell, addedBy: edit }));
  for (const { cell } of base) cell.removedBy = edit;
}

/** Makes edits of what has no counterpart. Values of one slot pair up from the last, which is the one in force. */
function replace(removed: readonly BaseSibling[], added: readonly HeadSibling[]): void {
  const oldValues = groupBy(removed, ({ statement }) => statement.slot);
  for (const sibling of added.toReversed()) {
    const { statement, context } = sibling;
    const old = statement.slot === undefined ? undefined : oldValues.get(statement.slot)?.pop();
    const edit: Edit = old
      ? { kind: "changed", base: old.statement, head: statement, context }
      : { kind: "added", head: statement, context };
    if (old) old.cell.removedBy = edit;
    sibling.cells = [{ statement, addedBy: edit }];
  }
  for (const { cell, statement, context } of removed) cell.removedBy ??= { kind: "removed", base: statement, context };
}

function weaveGroup(group: Group): void {
  // Nearly all groups are one statement that has stayed.
  if (group.base.length === 1 && group.head.length === 1 && textOf(group.base) === textOf(group.head)) {
    weaveChildren(group.base, group.head);
    group.head[0].twin = group.base[0];
    return;
  }
  const base = unitsOf(group.base);
  const head = unitsOf(group.head);
  const pairs = commonSubsequence(base.map(textOf), head.map(textOf));
  for (const [inBase, inHead] of pairs) {
    weaveChildren(base[inBase], head[inHead]);
    for (const sibling of head[inHead]) sibling.twin = base[inBase][0];
  }
  if (pairs.length === base.length && pairs.length === head.length) return;

  // What is new goes just before the next statement that stays in place, and so after any that it replaces.
  let target = group.base.at(-1)?.after;
  for (const sibling of group.head.toReversed()) {
    target = sibling.twin?.before ?? target;
    sibling.target = target;
  }

  // While a slot keeps its last value, the order of the overridden ones means nothing.
  const last = group.head.at(-1);
  const mayShuffle = last?.statement.sequence === undefined && pairs.at(-1)?.[0] === base.length - 1 && last?.twin;
  const inPlace = new Set(pairs.map(([inBase]) => base[inBase]));
  const unpaired = new Set(base.filter((unit) => !inPlace.has(unit)));
  const byText = groupBy([...unpaired].reverse(), textOf);
  const added: HeadSibling[][] = [];
  for (const unit of head.filter(([{ twin }]) => !twin)) {
    const old = byText.get(textOf(unit))?.pop();
    if (old) {
      unpaired.delete(old);
      weaveChildren(old, unit);
      if (!mayShuffle) move(old, unit);
    } else {
      added.push(unit);
    }
  }
  const relevant = <T extends Sibling>(units: T[][]) => units.flat().filter(({ statement }) => isRelevant(statement));
  replace(relevant([...unpaired]), relevant(added));
}

/** Weaves blocks that share a header as one list of siblings, and gives the cells of each base block. */
function weave(baseBlocks: readonly Block[], headBlocks: readonly Block[]): Cell[][] {
  const base = baseBlocks.map(({ children, context }) =>
    children.map((statement): BaseSibling => ({ statement, context, cell: { statement }, before: [], after: [] })),
  );
  const head = headBlocks.flatMap(({ children, context }) =>
    children.map((statement): HeadSibling => ({ statement, context })),
  );

  // A statement that matters on one side only, as a list does once something uses it, has not been edited.
  const relevantTexts = new Set<string>();
  for (const { statement } of [...base.flat(), ...head]) if (isRelevant(statement)) relevantTexts.add(statement.text);
  const grouped = <T extends Sibling>(siblings: readonly T[]) =>
    groupBy(
      siblings.filter(({ statement }) => relevantTexts.has(statement.text)),
      ({ statement }) => groupKey(statement),
    );
  const [baseGroups, headGroups] = [grouped(base.flat()), grouped(head)];
  for (const [key, own] of baseGroups) weaveGroup({ base: own, head: headGroups.get(key) ?? [] });
  for (const [key, own] of headGroups) if (!baseGroups.has(key)) weaveGroup({ base: [], head: own });

  // A group that is new to the base follows the sibling that it follows in the head, and stays together.
  const start: Cell[] = [];
  let latest = start;
  for (const sibling of head) {
    if (sibling.twin) latest = sibling.twin.after;
    if (!sibling.cells) continue;
    if (!sibling.target) for (const member of headGroups.get(groupKey(sibling.statement)) ?? []) member.target = latest;
    latest = sibling.target ?? latest;
    latest.push(...sibling.cells);
  }
  return base.map((siblings, i) => [
    ...(i === 0 ? start : []),
    ...siblings.flatMap(({ before, cell, after }) => [...before, cell, ...after]),
  ]);
}

function collectEdits(cells: readonly Cell[], edits: Set<Edit>): Set<Edit> {
  for (const { addedBy, removedBy, children } of cells) {
    const edit = addedBy ?? removedBy;
    if (edit) edits.add(edit);
    if (children) collectEdits(children, edits);
  }
  return edits;
}

function select(cells: readonly Cell[], chosen: ReadonlySet<Edit>): Statement[] {
  const statements: Statement[] = [];
  for (const { statement, children, addedBy, removedBy } of cells) {
    if ((addedBy && !chosen.has(addedBy)) || (removedBy && chosen.has(removedBy))) continue;
    statements.push(children ? { ...statement, children: select(children, chosen) } : statement);
  }
  return statements;
}

export function diffStatements(base: readonly Statement[], head: readonly Statement[]): Patch {
  const [cells] = weave([{ children: base, context: [] }], [{ children: head, context: [] }]);
  return { edits: [...collectEdits(cells, new Set())], apply: (chosen) => select(cells, chosen) };
}
