import { isFloat } from '@placement/ir';
import type { Binary, Block, Convert, Instruction, Intrinsic, LocalId, Operand, Type } from '@placement/ir';
import { isConstant, isIntegerConstant } from '../clean/fold.js';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import type { LoweringOptions } from '../lowered-function.js';
import { ARITHMETIC_EXPANSIONS } from './arithmetic-intrinsics.js';
import { BIT_EXPANSIONS } from './bit-intrinsics.js';
import { divide, isDivision } from './division.js';
import { Expander, isLogical, type Expansions } from './expander.js';
import { callLibm, FLOAT_EXPANSIONS, floatToInteger, integerToFloat } from './floats.js';
import { fitsInline } from './inline-memory.js';

const EXPANSIONS: Expansions = { ...BIT_EXPANSIONS, ...ARITHMETIC_EXPANSIONS, ...FLOAT_EXPANSIONS };

/**
 * Rewrites each operation that a selector lacks in terms of simpler ones. It leaves integers at their widths, for
 * `legaliseTypes`, which then meets only the basic operators. Returns whether it left copies to propagate.
 */
export function expandOperations(draft: Draft, flow: ControlFlow, options: LoweringOptions): boolean {
  const build = new Expander(draft, options, EXPANSIONS);
  let copies = false;
  for (let rank = 0; rank < flow.order.length; rank++) {
    const block = draft.blocks[flow.order[rank]];
    const { instructions } = block;
    let index = 0;
    while (index < instructions.length && !isSuspect(draft, instructions[index])) index++;
    if (index < instructions.length && expandBlock(build, block)) copies = true;
  }
  return copies;
}

/** A quick test that clears nearly every instruction. Only the others are offered to `expand`. */
function isSuspect(draft: Draft, instruction: Instruction): boolean {
  switch (instruction.kind) {
    case 'load':
      return draft.typeOf(instruction.result) === 'i1';
    case 'compare':
      return draft.typeOf(instruction.left) === 'i1';
    case 'store':
      return draft.typeOf(instruction.value) === 'i1';
    case 'binary': {
      const { operator, result } = instruction;
      return isDivision(operator) || operator === 'frem' || (draft.typeOf(result) === 'i1' && !isLogical(operator));
    }
    case 'convert':
      return isFloat(draft.typeOf(instruction.result)) !== isFloat(draft.typeOf(instruction.value));
    case 'intrinsic':
      return true;
    default:
      return false;
  }
}

/** Returns whether it left copies. */
function expandBlock(build: Expander, block: Block): boolean {
  const { instructions } = block;
  const rewritten: Instruction[] = [];
  let copies = false;
  for (let index = 0; index < instructions.length; index++) {
    const instruction = instructions[index];
    if (!isSuspect(build.draft, instruction) || !expand(build, instruction)) {
      rewritten.push(instruction);
      continue;
    }
    for (let at = 0; at < build.output.length; at++) {
      rewritten.push(build.output[at]);
      copies ||= build.output[at].kind === 'copy';
    }
    build.output = [];
  }
  block.instructions = rewritten;
  return copies;
}

function expand(build: Expander, instruction: Instruction): boolean {
  build.position = instruction.position;
  switch (instruction.kind) {
    case 'binary':
      return define(build, instruction.result, expandBinary(build, instruction));
    case 'convert':
      return define(build, instruction.result, expandConvert(build, instruction));
    case 'intrinsic':
      return expandIntrinsic(build, instruction);
    // These three are suspect only on `i1`.
    case 'compare':
      return define(
        build,
        instruction.result,
        build.compare(instruction.predicate, instruction.left, instruction.right),
      );
    case 'load':
      return define(
        build,
        instruction.result,
        build.resize(build.load('i8', instruction.address, instruction.access), 'i1'),
      );
    case 'store':
      build.store(instruction.address, build.resize(instruction.value, 'i8'), instruction.access);
      return true;
    default:
      return false;
  }
}

function define(build: Expander, result: LocalId, value: Operand | undefined): boolean {
  if (value !== undefined) build.conclude(result, value);
  return value !== undefined;
}

function expandBinary(build: Expander, { operator, left, right, result }: Binary): Operand | undefined {
  const type = build.typeOf(result);
  if (isDivision(operator)) {
    return isWord(type) && !isIntegerConstant(right) ? undefined : divide(build, operator, left, right);
  }
  return operator === 'frem' ? callLibm(build, 'fmod', [left, right]) : build.binary(operator, left, right);
}

function expandConvert(build: Expander, { conversion, value, result }: Convert): Operand | undefined {
  const toFloat = conversion === 'sitofp' || conversion === 'uitofp';
  if (!toFloat && conversion !== 'fptosi' && conversion !== 'fptoui') return undefined;
  const signed = conversion === 'sitofp' || conversion === 'fptosi';
  if (isWord(build.typeOf(toFloat ? value : result)) && (signed || build.options.nativeUnsignedConversions)) {
    return undefined;
  }
  return (toFloat ? integerToFloat : floatToInteger)(build, value, build.typeOf(result), signed);
}

function expandIntrinsic(build: Expander, { name, arguments: inputs, results }: Intrinsic): boolean {
  if (name === 'memcpy' || name === 'memmove' || name === 'memset') return expandBulkMemory(build, name, inputs);
  const values = build.expansionOf(name, inputs)?.(build, inputs);
  if (values?.length === 1) build.conclude(results[0], values[0]);
  else values?.forEach((value, index) => build.copy(results[index], value));
  return values !== undefined;
}

function expandBulkMemory(build: Expander, name: keyof LoweringOptions['inlineBytes'], inputs: Operand[]): boolean {
  const [destination, source, size] = inputs;
  if (isConstant(size, 0n)) return true;
  if (fitsInline(name, inputs, build.options)) return false;
  build.callLibrary(name, [destination, name === 'memset' ? build.resize(source, 'i32') : source, size], 'ptr');
  return true;
}

function isWord(type: Type): boolean {
  return type === 'i32' || type === 'i64';
}
