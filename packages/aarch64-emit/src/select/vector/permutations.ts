/** What each instruction that permutes does, as the source of each byte of its result. */
import { type Argument, immediate, type Opcode } from '@placement/machine-ir';
import { half, whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';

export interface Permutation {
  /** Its second input's bytes are numbered from 16. One that works on low halves has only eight. */
  readonly bytes: readonly number[];
  /** Undefined for the one that changes nothing. */
  readonly row: (() => Opcode) | undefined;
  readonly inputs: 1 | 2;
  readonly last: readonly Argument[];
}

/** For each lane of the result: which input, and which of its `count` lanes. */
type Source = (lane: number, count: number) => readonly [input: number, lane: number];

const INTERLEAVINGS = {
  zip1: (lane) => [lane & 1, lane >> 1],
  zip2: (lane, count) => [lane & 1, (count + lane) >> 1],
  trn1: (lane) => [lane & 1, lane & ~1],
  trn2: (lane) => [lane & 1, lane | 1],
  uzp1: (lane, count) => [Number(2 * lane >= count), (2 * lane) % count],
  uzp2: (lane, count) => [Number(2 * lane >= count), (2 * lane + 1) % count],
} satisfies Record<string, Source>;

function bytesOf(source: Source, size: number, length = 16): number[] {
  return Array.from({ length }, (_, byte) => {
    const [input, lane] = source(Math.floor(byte / size), length / size);
    return input * 16 + lane * size + (byte % size);
  });
}

function listPermutations(): Permutation[] {
  const all: Permutation[] = [{ bytes: bytesOf((lane) => [0, lane], 1), row: undefined, inputs: 1, last: [] }];
  const add = (bytes: number[], row: () => Opcode, inputs: 1 | 2, ...last: Argument[]): void =>
    void all.push({ bytes, row, inputs, last });
  for (const size of [8, 4, 2, 1]) {
    const lanes = whole(size * 8);
    for (let from = 0; from < 16 / size; from++) {
      add(
        bytesOf(() => [0, from], size),
        () => rows.DUP_LANE(lanes),
        1,
        immediate(from),
      );
    }
    for (const [mnemonic, span] of [
      ['rev64', 8],
      ['rev32', 4],
      ['rev16', 2],
    ] as const) {
      if (span > size)
        add(
          bytesOf((lane) => [0, lane ^ (span / size - 1)], size),
          () => rows.UNARY(mnemonic, lanes),
          1,
        );
    }
  }
  for (const length of [16, 8]) {
    for (const size of [8, 4, 2, 1].filter((each) => each < length)) {
      for (const mnemonic of ['zip1', 'zip2', 'trn1', 'trn2', 'uzp1', 'uzp2'] as const) {
        const row = (): Opcode => rows.PERMUTATION(mnemonic, half(size * 8, length === 16));
        add(bytesOf(INTERLEAVINGS[mnemonic], size, length), row, 2);
      }
    }
    for (let start = 1; start < length; start++) {
      const bytes = bytesOf((lane) => [Number(start + lane >= length), (start + lane) % length], 1, length);
      add(bytes, () => rows.EXT(half(8, length === 16)), 2, immediate(start));
    }
  }
  return all;
}

let listed: readonly Permutation[] | undefined;

export function permutations(): readonly Permutation[] {
  return (listed ??= listPermutations());
}
