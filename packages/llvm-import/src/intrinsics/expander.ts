import type { IntrinsicName, SsaOperand, Type } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { byLane } from '../function/by-lane.js';
import type { Value } from '../function/value.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';

/** Emits what an intrinsic does, and gives the parts of its result. */
export type Expander = (reader: FunctionReader, operands: readonly Value[], type: LlvmType) => readonly SsaOperand[];

/** The same, for operands that have one part. `type` is that of the result, or of its first field. */
type PartExpander = (reader: FunctionReader, operands: SsaOperand[], type: Type) => SsaOperand | readonly SsaOperand[];

/**
 * `operands` has a letter for each operand that is read: `i` an `f` a float, `p` a pointer, `a` any of them.
 * Each may be a vector of those, and a capital must be one.
 */
export interface Expansion {
  readonly operands: string;
  /** Picks out operands that only some versions of LLVM pass. */
  readonly ignores?: (operand: Value) => boolean;
  readonly expand: Expander;
}

export type Expansions = Readonly<Record<string, Expansion>>;

/** An entry for each name, which stands for the `*` of the pattern. */
export function tableOf<N extends string>(pattern: string, names: N[], make: (name: N) => Expansion): Expansions {
  return Object.fromEntries(names.map((name) => [pattern.replace('*', name), make(name)]));
}

/** For an expansion that serves vectors as it does scalars. */
export function whole(letters: string, expandParts: PartExpander): Expansion {
  const expand: Expander = (reader, operands, type) => {
    const given = operands.map((operand) => operand.parts[0]);
    const parts = expandParts(reader, given, partTypesOf(type).at(0) ?? 'ptr');
    return typeof parts === 'number' ? [parts] : parts;
  };
  return { operands: letters, expand };
}

/** Applies a scalar expansion to each lane. */
export function lanewise(letters: string, expandLane: PartExpander): Expansion {
  const { expand } = whole(letters, expandLane);
  return {
    operands: letters,
    expand: (reader, operands, type) => byLane(reader, operands, type, (lanes, lane) => expand(reader, lanes, lane)),
  };
}

/** The portable IR has the same intrinsic. */
export function direct(letters: string, name: IntrinsicName): Expansion {
  return whole(letters, ({ emit }, operands) => emit.apply(name, ...operands));
}

/** The same, for those that have the same name too. */
export function sameNamed(letters: string, ...names: IntrinsicName[]): Expansions {
  return tableOf('*', names, (name) => direct(letters, name));
}

/** The same, for one that gives nothing. */
export function effect(letters: string, name: IntrinsicName): Expansion {
  return lanewise(letters, ({ emit }, operands) => emit.intrinsic(name, operands));
}
