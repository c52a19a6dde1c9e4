/** The intrinsics that work across lanes: reductions, permutations and masked memory access. */
import {
  ANY_LANE,
  bitsOf,
  bytesOf,
  integerType,
  type LaneType,
  Op,
  type Reduction,
  type SsaOperand,
  vectorType,
} from '@placement/ir';
import { OP_NAMED } from '@placement/ir/internal';
import type { Emitter } from '../function/emitter.js';
import { lanesOf, vectorOf } from '../function/lanes.js';
import type { Value } from '../function/value.js';
import { shuffle } from '../instructions/vectors.js';
import { laneTypeOf, type LlvmType } from '../syntax/types.js';
import { type Expansion, type Expansions, tableOf } from './expander.js';

function reduction(letters: string, name: Reduction): Expansion {
  return {
    operands: letters,
    expand: ({ emit }, [{ type, parts }]) => emit.intrinsic(name, parts, [laneTypeOf(type) ?? 'ptr']),
  };
}

/** It is given the lanes of each operand. */
function onLanes(
  letters: string,
  expand: (emit: Emitter, operands: SsaOperand[][], type: LlvmType) => SsaOperand[],
): Expansion {
  return {
    operands: letters,
    expand: ({ emit }, operands, type) =>
      expand(
        emit,
        operands.map(({ parts }) => lanesOf(emit, parts[0])),
        type,
      ),
  };
}

function asVector(emit: Emitter, scalars: readonly SsaOperand[]): SsaOperand[] {
  return [vectorOf(emit, vectorType(scalars.length, emit.typeOf(scalars[0]) as LaneType), scalars)];
}

function countOf(type: LlvmType): number {
  return type.kind === 'vector' ? type.count : 1;
}

/** A vector of `count` lanes, each of which `laneAt` picks from the two. */
function picked(emit: Emitter, left: Value, right: Value, count: number, laneAt: (lane: number) => number): Value {
  return shuffle(
    emit,
    left,
    right,
    Array.from({ length: count }, (_, lane) => laneAt(lane)),
  );
}

/** Adds each piece of a longer vector to the sums. Which lanes go to which sum is left open. */
function partialReduction(letters: string, op: Op): Expansion {
  return {
    operands: letters,
    expand: ({ emit }, [sums, terms]) => {
      const count = countOf(sums.type);
      if (countOf(terms.type) % count !== 0 || laneTypeOf(terms.type) !== laneTypeOf(sums.type)) {
        throw emit.error(`${terms.type.name} does not come apart into pieces of ${sums.type.name}`);
      }
      let [total] = sums.parts;
      for (let start = 0; start < countOf(terms.type); start += count) {
        total = emit.binary(op, total, picked(emit, terms, terms, count, (lane) => start + lane).parts[0]);
      }
      return [total];
    },
  };
}

function integerLike(emit: Emitter, type: LlvmType, value: number): SsaOperand {
  return emit.integer(integerType(bitsOf(laneTypeOf(type) ?? 'ptr')), value);
}

function indexOf(emit: Emitter, index: Value): number {
  const constant = emit.ssa.integerOf(index.parts[0]);
  if (constant === undefined) throw emit.error('the index must be a constant');
  return Number(constant);
}

/** The address of each lane. One that the mask turns off points at spare bytes in the frame, which needs no branch. */
function maskedAddresses(emit: Emitter, pointers: SsaOperand[], mask: SsaOperand[], data: SsaOperand[]): SsaOperand[] {
  const type = emit.typeOf(data[0]);
  if (bitsOf(type) % 8 !== 0 || mask.length !== data.length || ![1, data.length].includes(pointers.length)) {
    throw emit.error(`this masked access to <${data.length} x ${type}> is not supported`);
  }
  const spare = emit.reserve(bytesOf(type), 8);
  return mask.map((enabled, lane) =>
    emit.select(enabled, pointers.at(lane) ?? emit.offset(pointers[0], lane * bytesOf(type)), spare),
  );
}

const maskedLoad = onLanes('pIA', (emit, [pointers, mask, otherwise]) =>
  asVector(
    emit,
    maskedAddresses(emit, pointers, mask, otherwise).map((address, lane) =>
      emit.select(mask[lane], emit.load(emit.typeOf(otherwise[lane]), address), otherwise[lane]),
    ),
  ),
);

const maskedStore = onLanes('ApI', (emit, [data, pointers, mask]) => {
  maskedAddresses(emit, pointers, mask, data).forEach((address, lane) => emit.store(address, data[lane], 'plain'));
  return [];
});

/** Before LLVM 22 these took their alignment as an operand, the only scalar integer among them. */
function ignoringAlignment(expansion: Expansion): Expansion {
  return { ...expansion, ignores: ({ type }) => type.kind === 'scalar' && type.scalar === 'i32' };
}

export const VECTOR_INTRINSICS: Expansions = {
  ...tableOf('vector.reduce.*', ['add', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax'], (name) =>
    reduction('I', `reduce_${name}`),
  ),
  ...tableOf('vector.reduce.*', ['fmin', 'fmax', 'fminimum', 'fmaximum'], (name) => reduction('F', `reduce_${name}`)),
  // From a start value and from the left, since the order matters.
  ...tableOf('vector.reduce.*', ['fadd', 'fmul'], (name) =>
    onLanes('fF', (emit, operands) => [
      operands.flat().reduce((left, right) => emit.binary(OP_NAMED[name], left, right)),
    ]),
  ),
  'vector.partial.reduce.add': partialReduction('II', Op.Add),
  'vector.partial.reduce.fadd': partialReduction('FF', Op.Fadd),
  'vector.reverse': {
    operands: 'A',
    expand: ({ emit }, [vector]) =>
      picked(emit, vector, vector, countOf(vector.type), (lane) => countOf(vector.type) - 1 - lane).parts,
  },
  'vector.extract': {
    operands: 'Ai',
    expand: ({ emit }, [vector, index], type) =>
      picked(emit, vector, vector, countOf(type), (lane) => indexOf(emit, index) + lane).parts,
  },
  'vector.insert': {
    operands: 'AAi',
    expand: ({ emit }, [vector, piece, index]) => {
      const [count, start] = [countOf(vector.type), indexOf(emit, index)];
      const isNew = (lane: number): boolean => lane >= start && lane < start + countOf(piece.type);
      const moved = picked(emit, piece, piece, count, (lane) => (isNew(lane) ? lane - start : ANY_LANE));
      return picked(emit, vector, moved, count, (lane) => (isNew(lane) ? count + lane : lane)).parts;
    },
  },
  'vector.extract.last.active': onLanes('AIa', (emit, [lanes, mask, [otherwise]]) => {
    if (mask.length !== lanes.length) throw emit.error('the mask differs in its number of lanes');
    return [lanes.reduce((last, part, lane) => emit.select(mask[lane], part, last), otherwise)];
  }),
  'cttz.elts': onLanes('I', (emit, [lanes], type) => [
    lanes.reduceRight(
      (later, part, lane) =>
        emit.select(emit.compare('ne', part, emit.numberLike(part, 0)), integerLike(emit, type, lane), later),
      integerLike(emit, type, lanes.length),
    ),
  ]),
  'get.active.lane.mask': onLanes('ii', (emit, [[base], [limit]], type) => {
    const left = emit.apply('usub_sat', limit, base);
    const isActive = (_: unknown, lane: number) => emit.compare('ugt', left, emit.numberLike(left, lane));
    return asVector(emit, Array.from({ length: countOf(type) }, isActive));
  }),
  ...tableOf('masked.*', ['load', 'gather'], () => ignoringAlignment(maskedLoad)),
  ...tableOf('masked.*', ['store', 'scatter'], () => ignoringAlignment(maskedStore)),
};
