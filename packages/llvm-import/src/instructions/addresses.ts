/** `getelementptr`: one `address` for each variable index, and the constant ones summed into the last. */
import { NONE } from '@placement/contracts';
import { Op, isInteger, type SsaOperand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import { byLane } from '../function/by-lane.js';
import type { ScalarOrValue, Value } from '../function/value.js';
import { laneTypeOf, memberTypeOf, type LlvmType } from '../syntax/types.js';

/** The indices. */
type Path = readonly ScalarOrValue[];

export function elementAddress(reader: FunctionReader, subject: LlvmType, base: ScalarOrValue, path: Path): Value {
  const { emit, types } = reader;
  const operands = [base, ...path].map((each) => emit.asValue(each));
  const [pointers, ...indices] = operands;
  let { type } = pointers;
  if (laneTypeOf(type) !== 'ptr') throw emit.error(`\`getelementptr\` needs a pointer, not ${type.name}`);
  for (const index of indices) {
    const lane = laneTypeOf(index.type);
    if (type.kind === 'scalar') type = types.shapedLike(index.type, type);
    const fits = index.type.kind === 'scalar' || types.shapedLike(index.type, types.pointer) === type;
    if (lane === undefined || !isInteger(lane) || !fits) throw emit.error(`${index.type.name} is no index here`);
  }
  if (subject.size === 1 && operands.length === 2 && operands.every((operand) => operand.type.kind === 'vector')) {
    const sums = emit.binary(Op.Add, emit.asInteger(pointers.parts[0]), emit.resize(indices[0].parts[0], 64, Op.Sext));
    return { type, parts: [emit.bitcast(sums, emit.typeOf(pointers.parts[0]))] };
  }
  const parts = byLane(reader, operands, type, (scalars) => {
    const [address, ...steps] = scalars.map((scalar) => scalar.parts[0]);
    return [scalarAddress(emit, subject, address, steps)];
  });
  return { type, parts };
}

export function scalarAddress(
  emit: Emitter,
  subject: LlvmType,
  base: SsaOperand,
  path: readonly SsaOperand[],
): SsaOperand {
  let address = base;
  let variable: SsaOperand = NONE;
  let scale = 1;
  let offset = 0;
  let type = subject;
  for (let depth = 0; depth < path.length; depth++) {
    let index = path[depth];
    const constant = emit.ssa.numberOf(index);
    if (depth > 0) {
      const outer = type;
      const member = outer.kind === 'struct' ? memberTypeOf(outer, constant ?? -1) : elementOf(outer);
      if (member === undefined) throw emit.error(`${outer.name} has no such member`);
      type = member;
      if (outer.kind === 'struct') {
        offset += outer.offsets[constant ?? 0];
        continue;
      }
    }
    if (type.size === 0) continue;
    let stride = type.size;
    if (constant !== undefined && Math.abs(constant * stride) + Math.abs(offset) < 2 ** 48) {
      offset += constant * stride;
      continue;
    }
    const far = emit.ssa.integerOf(index);
    if (far !== undefined) {
      // Too far for an exact number.
      index = emit.integer('i64', far * BigInt(stride));
      stride = 1;
    }
    if (variable !== NONE) address = emit.address(address, variable, scale, 0);
    variable = emit.resize(index, 64, Op.Sext);
    scale = stride;
  }
  return emit.address(address, variable, scale, offset);
}

function elementOf(type: LlvmType): LlvmType | undefined {
  return type.kind === 'array' || type.kind === 'vector' ? type.element : undefined;
}
