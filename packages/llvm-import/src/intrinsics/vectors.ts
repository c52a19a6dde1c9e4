/** The intrinsics that work across lanes: reductions, permutations and masked memory access. */
import { bitsOf, bytesOf, integerType, type Op, OP_NAMED, type IntrinsicName, type SsaOperand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import type { Value } from '../function/value.js';
import { laneTypeOf, type LlvmType } from '../syntax/types.js';
import { type Expansion, type Expansions, tableOf } from './expander.js';

type Combine = (emit: Emitter, left: SsaOperand, right: SsaOperand) => SsaOperand;

/** Folds from the left, over a start value too where there is one: for floats the order matters. */
function reduction(letters: string, combine: Combine): Expansion {
  return {
    operands: letters,
    expand: ({ emit }, operands) => [
      operands.flatMap((operand) => operand.parts).reduce((left, right) => combine(emit, left, right)),
    ],
  };
}

const byOperator = (letters: string, operator: Op): Expansion =>
  reduction(letters, (emit, left, right) => emit.binary(operator, left, right));
const byIntrinsic = (letters: string, name: IntrinsicName): Expansion =>
  reduction(letters, (emit, left, right) => emit.apply(name, left, right));

function integerLike(emit: Emitter, type: LlvmType, value: number): SsaOperand {
  return emit.integer(integerType(bitsOf(laneTypeOf(type) ?? 'ptr')), value);
}

function indexOf(emit: Emitter, index: Value): number {
  const constant = emit.ssa.integerOf(index.parts[0]);
  if (constant === undefined) throw emit.error('the index must be a constant');
  return Number(constant);
}

/** The address of each lane. One that the mask turns off points at spare bytes in the frame, which needs no branch. */
function maskedAddresses(emit: Emitter, pointers: Value, mask: Value, data: Value): SsaOperand[] {
  const type = emit.typeOf(data.parts[0]);
  const lanes = data.parts.length;
  if (bitsOf(type) % 8 !== 0 || mask.parts.length !== lanes || ![1, lanes].includes(pointers.parts.length)) {
    throw emit.error(`this masked access to ${data.type.name} is not supported`);
  }
  const spare = emit.reserve(bytesOf(type), 8);
  return mask.parts.map((enabled, lane) => {
    const address = pointers.parts.at(lane) ?? emit.offset(pointers.parts[0], lane * bytesOf(type));
    return emit.select(enabled, address, spare);
  });
}

const maskedLoad: Expansion = {
  operands: 'pIA',
  expand: ({ emit }, [pointers, mask, otherwise]) =>
    maskedAddresses(emit, pointers, mask, otherwise).map((address, lane) =>
      emit.select(mask.parts[lane], emit.load(emit.typeOf(otherwise.parts[lane]), address), otherwise.parts[lane]),
    ),
};

const maskedStore: Expansion = {
  operands: 'ApI',
  expand: ({ emit }, [data, pointers, mask]) => {
    maskedAddresses(emit, pointers, mask, data).forEach((address, lane) =>
      emit.store(address, data.parts[lane], 'plain'),
    );
    return [];
  },
};

/** Before LLVM 22 these took their alignment as an operand, the only scalar integer among them. */
function ignoringAlignment(expansion: Expansion): Expansion {
  return { ...expansion, ignores: ({ type }) => type.kind === 'scalar' && type.scalar === 'i32' };
}

export const VECTOR_INTRINSICS: Expansions = {
  ...tableOf('vector.reduce.*', ['add', 'mul', 'and', 'or', 'xor'], (name) => byOperator('I', OP_NAMED[name])),
  ...tableOf('vector.reduce.*', ['fadd', 'fmul'], (name) => byOperator('fF', OP_NAMED[name])),
  ...tableOf('vector.reduce.*', ['smin', 'smax', 'umin', 'umax'], (name) => byIntrinsic('I', name)),
  ...tableOf('vector.reduce.*', ['fmin', 'fmax', 'fminimum', 'fmaximum'], (name) => byIntrinsic('F', name)),
  'vector.reverse': { operands: 'A', expand: (_, [vector]) => vector.parts.toReversed() },
  'vector.extract': {
    operands: 'Ai',
    expand: ({ emit }, [vector, index], type) => vector.parts.slice(indexOf(emit, index)).slice(0, type.partCount),
  },
  'vector.insert': {
    operands: 'AAi',
    expand: ({ emit }, [vector, { parts }, index]) =>
      vector.parts.toSpliced(indexOf(emit, index), parts.length, ...parts),
  },
  'vector.extract.last.active': {
    operands: 'AIa',
    expand: ({ emit }, [vector, mask, otherwise]) => {
      if (mask.parts.length !== vector.parts.length) throw emit.error('the mask differs in its number of lanes');
      return [vector.parts.reduce((last, part, lane) => emit.select(mask.parts[lane], part, last), otherwise.parts[0])];
    },
  },
  'cttz.elts': {
    operands: 'I',
    expand: ({ emit }, [{ parts }], type) => [
      parts.reduceRight(
        (later, part, lane) =>
          emit.select(emit.compare('ne', part, emit.numberLike(part, 0)), integerLike(emit, type, lane), later),
        integerLike(emit, type, parts.length),
      ),
    ],
  },
  'get.active.lane.mask': {
    operands: 'ii',
    expand: ({ emit }, [base, limit], type) => {
      const left = emit.apply('usub_sat', limit.parts[0], base.parts[0]);
      return Array.from({ length: type.partCount }, (_, lane) =>
        emit.compare('ugt', left, emit.numberLike(left, lane)),
      );
    },
  },
  ...tableOf('masked.*', ['load', 'gather'], () => ignoringAlignment(maskedLoad)),
  ...tableOf('masked.*', ['store', 'scatter'], () => ignoringAlignment(maskedStore)),
};
