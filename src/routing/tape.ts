import { memo } from "../model/collections.ts";
import { type Address, familyOf } from "../packets/address.ts";
import { digest } from "./meaning.ts";

/** Records for a fingerprint, kept as numbers. Printing one for each port or session costs several times as much. */
export class Tape {
  /** All records of a tape must have one length. */
  readonly numbers: number[] = [];
  private readonly texts = new Map<string, number>();

  /** A negative number that stands for the text. */
  text(text: string): number {
    return this.texts.get(text) ?? memo(this.texts, text, () => -1 - this.texts.size);
  }

  address(address: Address): number {
    return familyOf(address) === 4 ? Number(address) : this.text(`${address}`);
  }

  /** For numbers that are not negative. */
  list(numbers: readonly number[]): number {
    return numbers.length === 1 ? numbers[0] : this.text(numbers.join());
  }

  describe(): string {
    return `${digest(new Float64Array(this.numbers))} ${JSON.stringify([...this.texts.keys()])}`;
  }
}
