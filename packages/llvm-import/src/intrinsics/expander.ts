import type { IntrinsicName, SsaOperand, Type } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { laneOf, type Value } from '../function/value.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';

/** Emits what an intrinsic does, and gives the parts of its result. */
export type Expander = (reader: FunctionReader, operands: readonly Value[], type: LlvmType) => readonly SsaOperand[];

/** The same for one lane. `type` is that of the result, or of its first field. */
type LaneExpander = (reader: FunctionReader, operands: SsaOperand[], type: Type) => SsaOperand | readonly SsaOperand[];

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

/** Applies a scalar expansion to each lane. A result of several vectors gets one part of each from each lane. */
export function lanewise(letters: string, expandLane: LaneExpander): Expansion {
  const expand: Expander = (reader, operands, type) => {
    const lanes = operands.at(0)?.parts.length ?? 1;
    if (operands.some((operand) => operand.type.kind !== 'scalar' && operand.parts.length !== lanes)) {
      throw reader.emit.error('the operands differ in their number of lanes');
    }
    const laneType = partTypesOf(type).at(0) ?? 'ptr';
    const parts: SsaOperand[] = [];
    for (let lane = 0; lane < lanes; lane++) {
      const scalars = operands.map((operand) => laneOf(operand, lane));
      const fields = expandLane(reader, scalars, laneType);
      if (typeof fields === 'number') parts[lane] = fields;
      else fields.forEach((part, field) => (parts[field * lanes + lane] = part));
    }
    return parts;
  };
  return { operands: letters, expand };
}

/** The portable IR has the same intrinsic. */
export function direct(letters: string, name: IntrinsicName): Expansion {
  return lanewise(letters, ({ emit }, operands) => emit.apply(name, ...operands));
}

/** The same, for those that have the same name too. */
export function sameNamed(letters: string, ...names: IntrinsicName[]): Expansions {
  return tableOf('*', names, (name) => direct(letters, name));
}

/** The same, for one that gives nothing. */
export function effect(letters: string, name: IntrinsicName): Expansion {
  return lanewise(letters, ({ emit }, operands) => emit.intrinsic(name, operands));
}
