/** What changed in the configs of one network, as steps that can be made one without another. */

import type { Cabling } from "../model/cabling.ts";
import { groupBy } from "../model/collections.ts";
import type { Device } from "../model/device.ts";
import { flatten, type Statement } from "../model/statement.ts";
import type { Inventory } from "../network/network.ts";
import { meaningOf } from "../routing/meaning.ts";
import { readStatements } from "../vendors/registry.ts";
import { type CableEdit, causeOfCable, diffCabling, recable } from "./cables.ts";
import { diffStatements, type Edit, type Patch } from "./edits.ts";
import { withNamesOf } from "./renames.ts";
import type { Cause } from "./report.ts";

export interface Config {
  readonly device: Device;
  readonly statements: readonly Statement[];
  /** May hold secrets. */
  readonly text: string;
}

/** A device whose file differs, or that only one side has. */
export interface ChangedDevice {
  readonly base?: Config;
  readonly head?: Config;
}

/** Edits of one device that make sense only together; with none, the whole device. */
export interface Step {
  readonly device: ChangedDevice;
  readonly edits: readonly Edit[];
  /** A step of the cabling has these, and a device on neither side. */
  readonly cables?: readonly CableEdit[];
}

export const descendants = (statement: Statement | undefined): Statement[] => (statement ? flatten([statement]) : []);

export class Changeset {
  readonly steps: readonly Step[];
  private readonly patches = new Map<ChangedDevice, Patch>();

  /** What `earlier` has worked out for a device is not worked out again. */
  constructor(
    private readonly base: Inventory,
    private readonly changed: readonly ChangedDevice[],
    private readonly headCabling?: Cabling,
    earlier?: Changeset,
  ) {
    const known = groupBy(earlier?.steps ?? [], ({ device }) => device);
    const ofDevices = changed.flatMap((device): Step[] => {
      const { base, head } = device;
      if (!base || !head || base.device.name !== head.device.name) return [{ device, edits: [] }];
      // Statements of two languages cannot be mixed.
      if (base.device.vendor !== head.device.vendor) return [{ device, edits: [] }];
      const old = earlier?.patches.get(device);
      const patch = old ?? diffStatements(comparable(base, head), head.statements);
      this.patches.set(device, patch);
      if (old) return known.get(device) ?? [];
      if (patch.edits.length > 0) return joinRenames(patch.edits).map((edits) => ({ device, edits }));
      return sameMeaning(base.device, head.device) ? [] : [{ device, edits: [] }];
    });
    const ofCabling = diffCabling(base.cabling, headCabling).map((cables) => ({ device: {}, edits: [], cables }));
    this.steps = [...ofDevices, ...ofCabling];
  }

  /** The change that there would be if the head had other configs in place of these. */
  amended(configs: ReadonlyMap<Config, Config>): Changeset {
    const bases = new Map(this.changed.map(({ base, head }) => [head?.device, base]));
    const replaced = new Set([...configs.keys()].map(({ device }) => device));
    const amended = [...configs].map(([old, head]) => ({
      base: bases.has(old.device) ? bases.get(old.device) : old,
      head,
    }));
    const changed = [
      ...this.changed.filter(({ head }) => !head || !replaced.has(head.device)),
      ...amended.filter(({ base, head }) => base !== head),
    ];
    return new Changeset(this.base, changed, this.headCabling, this);
  }

  /** The base with just these steps made. */
  apply(steps: readonly Step[]): Inventory {
    const devices = new Set(this.base.devices);
    for (const [changed, own] of groupBy(steps, ({ device }) => device)) {
      const { base, head } = changed;
      const edits = new Set(own.flatMap((step) => step.edits));
      const patch = this.patches.get(changed);
      if (base) devices.delete(base.device);
      if (base && patch && edits.size > 0 && edits.size < patch.edits.length) {
        const { file, vendor, name } = base.device;
        devices.add({ ...readStatements(file, patch.apply(edits), vendor), name });
      } else if (head) devices.add(head.device);
    }
    const cables = steps.flatMap((step) => step.cables ?? []);
    return { devices: [...devices], cabling: recable(this.base.cabling, cables) };
  }
}

function comparable({ device, statements }: Config, head: Config): readonly Statement[] {
  const renamed = withNamesOf(statements, head.statements);
  if (!renamed) return statements;
  const reread = readStatements(device.file, renamed, device.vendor);
  return reread.gaps.length === device.gaps.length && sameMeaning(device, reread) ? renamed : statements;
}

/** Stanzas may come in any order. */
function sameMeaning(a: Device, b: Device): boolean {
  const meaning = ({ interfaces, vrfs }: Device) => [...interfaces, ...vrfs].map(meaningOf).sort().join();
  return meaning(a) === meaning(b);
}

/**
 * Half of a replacement leaves a reference to nothing. So where a list or policy goes away whole, its removal is one step
 * with the lines that stop using it, and with what those lines use in its place.
 */
function joinRenames(edits: readonly Edit[]): Edit[][] {
  const groupOf = new Map(edits.map((edit) => [edit, [edit]]));
  const join = (a: Edit, b: Edit) => {
    const [mine, theirs] = [groupOf.get(a) as Edit[], groupOf.get(b) as Edit[]];
    if (mine === theirs) return;
    mine.push(...theirs);
    for (const edit of theirs) groupOf.set(edit, mine);
  };
  const removed = groupBy(edits, ({ kind, base }) => (kind === "removed" ? base?.defines : undefined));
  const added = groupBy(edits, ({ kind, head }) => (kind === "added" ? head?.defines : undefined));
  const uses = (statement: Statement | undefined) => descendants(statement).flatMap((inner) => inner.uses ?? []);
  for (const edit of edits) {
    const old = edit.kind === "changed" ? uses(edit.base).flatMap((name) => removed.get(name) ?? []) : [];
    if (old.length === 0) continue;
    for (const other of [...old, ...uses(edit.head).flatMap((name) => added.get(name) ?? [])]) join(edit, other);
  }
  return [...new Set(groupOf.values())];
}

export function causesOf({ device: { base, head }, edits, cables }: Step): Cause[] {
  if (cables) return cables.map(causeOfCable);
  if (edits.length === 0) {
    const { file, line, name } = (head ?? (base as Config)).device;
    const edit = !head ? "removed" : base ? "changed" : "added";
    const was = base && head && base.device.name !== name ? { was: `device ${base.device.name}` } : {};
    return [{ role: "edit", file, side: head ? "head" : "base", line, edit, text: `device ${name}`, ...was }];
  }
  return edits.map(({ kind, base: before, head: after, context }) => {
    const { line, display } = after ?? (before as Statement);
    return {
      role: "edit",
      file: ((after ? head : base) as Config).device.file,
      side: after ? "head" : "base",
      line,
      edit: kind,
      text: display,
      ...(kind === "changed" && { was: before?.display }),
      ...(context.length > 0 && { under: context.at(-1)?.display }),
    };
  });
}
