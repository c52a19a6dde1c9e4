import {
  bitsOf,
  integerType,
  isFloat,
  type AtomicOperator,
  type AtomicUpdate,
  type BlockId,
  type CompareExchange,
  type Instruction,
  type Operand,
  type Type,
} from '@placement/ir';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import { branch, jump, unreachable } from '../terminators.js';
import type { ControlFlow } from '../flow/control-flow.js';

const KEEPS_OLD_VALUE = { smin: 'slt', smax: 'sgt', umin: 'ult', umax: 'ugt' } as const;
const SUCCESS_PROBABILITY = 0.9;

/**
 * Makes atomic operations on floats work on their bits, and turns each update that the target lacks into a loop around
 * `compareExchange`. Returns whether it changed anything.
 */
export function expandAtomics(draft: Draft, flow: ControlFlow, native: readonly AtomicOperator[]): boolean {
  if (!draft.contents.atomic) return false;
  for (const origin of flow.order) {
    const { instructions, terminator } = draft.blocks[origin];
    if (!instructions.some(isAtomic)) continue;
    const build = new Builder(draft);
    let block = origin;
    build.output = draft.blocks[block].instructions = [];
    for (const instruction of instructions) {
      build.position = instruction.position;
      if (!isAtomic(instruction)) build.output.push(instruction);
      else if (instruction.kind === 'compareExchange' || native.includes(instruction.operator))
        onBits(build, instruction);
      else block = retryLoop(build, instruction, block);
    }
    draft.blocks[block].terminator = terminator;
  }
  return true;
}

function isAtomic(instruction: Instruction): instruction is AtomicUpdate | CompareExchange {
  return instruction.kind === 'atomicUpdate' || instruction.kind === 'compareExchange';
}

function bitsTypeOf(build: Builder, type: Type): Type {
  const bits = bitsOf(type);
  if (![8, 16, 32, 64].includes(bits)) build.refuse(`an atomic operation on ${type}`);
  return isFloat(type) ? integerType(bits) : type;
}

function onBits(build: Builder, atomic: AtomicUpdate | CompareExchange): void {
  const { result } = atomic;
  const type = bitsTypeOf(build, build.typeOf(result));
  atomic.result = build.draft.addLocal(type);
  if (atomic.kind === 'atomicUpdate') atomic.value = build.convert('bitcast', atomic.value, type);
  else {
    atomic.expected = build.convert('bitcast', atomic.expected, type);
    atomic.replacement = build.convert('bitcast', atomic.replacement, type);
  }
  build.output.push(atomic);
  build.copy(result, build.convert('bitcast', atomic.result, build.typeOf(result)));
}

/** Ends the block `before` with the loop, and gives the block after it. */
function retryLoop(build: Builder, update: AtomicUpdate, before: BlockId): BlockId {
  const { draft } = build;
  const { address, ordering, position, result } = update;
  const type = bitsTypeOf(build, build.typeOf(result));
  const guess = build.load(type, address, 'relaxed');
  const after = draft.addBlock(unreachable(position), before);
  const loop = draft.addBlock(jump(after, position), before);
  draft.blocks[before].terminator = jump(loop, position);

  const [expected, found] = [draft.addLocal(type), draft.addLocal(type)];
  const body = draft.blocks[loop];
  body.phis.push({ kind: 'phi', result: expected, blocks: [before, loop], values: [guess, found], position });
  build.output = body.instructions;
  build.copy(result, build.convert('bitcast', expected, build.typeOf(result)));
  const replacement = build.convert('bitcast', updatedValue(build, update), type);
  build.output.push({ kind: 'compareExchange', result: found, address, expected, replacement, ordering, position });
  body.terminator = branch(build.compare('eq', found, expected), after, loop, SUCCESS_PROBABILITY, position);
  build.output = draft.blocks[after].instructions;
  return after;
}

function updatedValue(build: Builder, { operator, result, value }: AtomicUpdate): Operand {
  const type = build.typeOf(result) === 'ptr' ? 'i64' : build.typeOf(result);
  const [old, input] = [build.convert('bitcast', result, type), build.convert('bitcast', value, type)];
  switch (operator) {
    case 'xchg':
      return input;
    case 'nand':
      return build.not(build.binary('and', old, input));
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax':
      return build.select(build.compare(KEEPS_OLD_VALUE[operator], old, input), old, input);
    default:
      return build.binary(operator, old, input);
  }
}
