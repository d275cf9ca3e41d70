export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** The value under a key, which is made if it is not there. */
export function memo<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = known.get(key);
  if (value === undefined) {
    value = make();
    known.set(key, value);
  }
  return value;
}

/**
 * `{ ...base, ...more }`. On Node 20, a literal that starts with a spread and then adds a field gives each object a hidden
 * class of its own, which slows all code that reads it. A literal that starts with a field does not.
 */
export const merged = <Base extends object, More>(base: Base, more: More): Base & More => Object.assign({}, base, more);

/** The first index at which `holds`, or the length. It must hold of all that follow. */
export function firstWhere<Value>(values: readonly Value[], holds: (value: Value) => boolean): number {
  let low = 0;
  for (let high = values.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (holds(values[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Code-unit order: the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
