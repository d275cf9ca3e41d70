/** A binary heap of integers, lowest key first. */
export class Heap {
  size = 0;
  /** A key, then its value. */
  private items = new Int32Array(16);
  private capacity = 16;

  get lowest(): number {
    return this.items[0];
  }

  offer(key: number, value: number): void {
    let at = 2 * this.size++;
    if (at === this.capacity) {
      this.capacity *= 4;
      const larger = new Int32Array(this.capacity);
      larger.set(this.items);
      this.items = larger;
    }
    const { items } = this;
    for (let up = ((at - 2) >> 2) * 2; at > 0 && items[up] > key; at = up, up = ((at - 2) >> 2) * 2) {
      items[at] = items[up];
      items[at + 1] = items[up + 1];
    }
    items[at] = key;
    items[at + 1] = value;
  }

  take(): number {
    const { items } = this;
    const taken = items[1];
    const end = 2 * --this.size;
    const key = items[end];
    let at = 0;
    for (let child = 2; child < end; at = child, child = 2 * at + 2) {
      if (child + 2 < end && items[child + 2] < items[child]) child += 2;
      if (items[child] >= key) break;
      items[at] = items[child];
      items[at + 1] = items[child + 1];
    }
    items[at] = key;
    items[at + 1] = items[end + 1];
    return taken;
  }
}
