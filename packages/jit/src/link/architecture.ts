/** What a relocation counts from: the symbol, a stub that jumps to it if it is outside, or a table's entry that holds it. */
export type Aim = 'symbol' | 'callee' | 'entry';

export interface Rule {
  readonly aim: Aim;
  /** Fills in the field at `at`, whose address is `place`. Gives false if the address is out of its reach. */
  fill(image: DataView, at: number, address: bigint, place: bigint): boolean;
}

export interface Architecture {
  /** By the psABI's number. */
  readonly rules: Readonly<Partial<Record<number, Rule>>>;
  /** A jump through a table's entry, and the relocations that aim it there. */
  readonly stub: {
    readonly bytes: readonly number[];
    readonly fields: readonly { readonly offset: number; readonly type: number; readonly addend: number }[];
  };
}

export function fits(number: bigint, bits: number): boolean {
  return BigInt.asIntN(bits, number) === number;
}

export const ABSOLUTE_64: Rule = {
  aim: 'symbol',
  fill: (image, at, address) => (image.setBigUint64(at, address, true), true),
};

export const RELATIVE_64: Rule = {
  aim: 'symbol',
  fill: (image, at, address, place) => (image.setBigInt64(at, address - place, true), true),
};

export function relative32(aim: Aim): Rule {
  return {
    aim,
    fill: (image, at, address, place) => (image.setInt32(at, Number(address - place), true), fits(address - place, 32)),
  };
}
