/** A small language over words, pairs of words and vectors. Its values may be written many times. */
export type Class = 'r' | 'pair' | 's' | 'd' | 'q' | 'flags';

export interface Value {
  readonly name: string;
  readonly class: Class;
  /** It has one def, a `constant` or a `memory`. */
  readonly isConstant?: boolean;
}

interface Signature {
  readonly outputs: readonly Class[];
  readonly inputs: readonly Class[];
  /** Its `constant` is below this. */
  readonly constants?: number;
}

/** The operations that may stand anywhere, and write no flags. */
export const COMPUTATIONS = {
  add: { outputs: ['r'], inputs: ['r', 'r'] },
  mix: { outputs: ['r'], inputs: ['r', 'r'] },
  multiplyLong: { outputs: ['pair'], inputs: ['r', 'r'] },
  half: { outputs: ['r'], inputs: ['pair'], constants: 2 },
  toSingle: { outputs: ['s'], inputs: ['r'] },
  fromSingle: { outputs: ['r'], inputs: ['s'] },
  toFloat: { outputs: ['s'], inputs: ['s'] },
  toDouble: { outputs: ['d'], inputs: ['s'] },
  join: { outputs: ['d'], inputs: ['r', 'r'] },
  separate: { outputs: ['r', 'r'], inputs: ['d'] },
  addDoubles: { outputs: ['d'], inputs: ['d', 'd'] },
  lookUp: { outputs: ['d'], inputs: ['d', 'd', 'd', 'd'] },
  splat: { outputs: ['q'], inputs: ['r'] },
  addQuads: { outputs: ['q'], inputs: ['q', 'q'] },
  addPairwise: { outputs: ['d'], inputs: ['q'] },
  lane: { outputs: ['s'], inputs: ['q'], constants: 4 },
  setLane: { outputs: ['q'], inputs: ['q', 's'], constants: 4 },
  setHalf: { outputs: ['q'], inputs: ['q', 'd'], constants: 2 },
} as const satisfies Record<string, Signature>;

/** Before these inputs, each takes the address that `memory` gives, of four words. */
export const ACCESSES = {
  loadTwo: { outputs: ['r', 'r'], inputs: [], constants: 2 },
  storeTwo: { outputs: [], inputs: ['r', 'r'], constants: 2 },
  loadAlternate: { outputs: ['d', 'd'], inputs: [] },
} as const satisfies Record<string, Signature>;

/** Each function that is called takes these, and gives those. */
export const PARAMETERS: readonly Class[] = ['r', 'r', 'pair', 's', 'd', 'q', 'r', 'r'];
export const RESULTS: readonly Class[] = ['r', 'q'];

export type Opcode =
  | keyof typeof COMPUTATIONS
  | keyof typeof ACCESSES
  | ('constant' | 'memory' | 'copy' | 'addLong' | 'compare' | 'select')
  | ('parameters' | 'call' | 'print' | 'jump' | 'branch' | 'return');

export interface Operation {
  readonly opcode: Opcode;
  readonly outputs: readonly Value[];
  readonly inputs: readonly Value[];
  /** A number, a lane, a pair of words in memory, or the index of the function to call. */
  readonly constant: number;
  /** A `branch` takes the first where its flags say "less". */
  readonly targets?: readonly number[];
}

export type Blocks = readonly (readonly Operation[])[];

/** Its functions. The first is the entry, which has no parameters. */
export type Program = readonly Blocks[];
