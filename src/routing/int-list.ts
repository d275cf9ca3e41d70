/** A growable list of integers that allocates nothing once it is large enough. */
export class IntList {
  items = new Int32Array(16);
  size = 0;
  private capacity = 16;

  push(value: number): void {
    const at = this.size++;
    if (at === this.capacity) this.grow();
    this.items[at] = value;
  }

  private grow(): void {
    this.capacity *= 4;
    const larger = new Int32Array(this.capacity);
    larger.set(this.items);
    this.items = larger;
  }

  pop(): number {
    return this.items[--this.size];
  }

  toArray(): number[] {
    const array: number[] = [];
    for (let i = 0; i < this.size; i++) array.push(this.items[i]);
    return array;
  }
}
