/** Checks what docs/project/legal-form.md promises, beyond what `validateModule` does. */
import {
  type Block,
  type FunctionDefinition,
  type Instruction,
  isLocal,
  isWideFloat,
  type Operand,
  toSsa,
  type Type,
} from '@placement/ir';
import { typeOf } from '@placement/ir/internal';
import type { LoweredFunction, LoweringOptions } from './lowered-function.js';

const LEGAL_TYPES = new Set(['i1', 'i8', 'i16', 'i32', 'i64', 'ptr', 'f32', 'f64', 'f80', 'f128']);
const ALWAYS_NATIVE =
  /^(.mul_wide|fneg|fabs|va_.*|stack_.*|.*_address|(load|store)_pair|lifetime_.*|canary_.*|spin_hint|trap|barrier|opaque)$/;

export function checkLegalForm({ definition, frequencies, landings }: LoweredFunction, options: LoweringOptions): void {
  const demand = (holds: boolean, what: string) => {
    if (!holds) throw new Error(`@${definition.name} is not in the legal form: ${what}`);
  };
  const ssa = toSsa(definition);
  const operands = ssa
    .allSteps()
    .flatMap((step) => [
      ...ssa.resultsOf(step),
      ...Array.from({ length: ssa.operandCount(step) }, (_, index) => ssa.operand(step, index)),
    ]);
  for (const operand of [...ssa.parameters, ...operands]) {
    demand(LEGAL_TYPES.has(ssa.typeOf(operand)), `type ${ssa.typeOf(operand)}`);
    demand(!isLocal(operand) || !ssa.isMutable(operand), 'a mutable local');
  }
  const incoming = definition.blocks.map(() => 0);
  const reached = new Set([0]);
  for (const id of reached) {
    const block = definition.blocks[id];
    for (const step of block.instructions) demand(isLegal(step, definition, options), step.kind);
    demand(hasLegalTerminator(block, definition), block.terminator.kind);
    demand(frequencies[id] > 0 && Number.isFinite(frequencies[id]), 'a frequency');
    for (const target of ssa.targetsOf(ssa.terminatorOf(id))) {
      reached.add(target);
      incoming[target]++;
    }
  }
  for (const id of reached) {
    const step = ssa.terminatorOf(id);
    if (!['invoke', 'assemblyJump'].includes(definition.blocks[id].terminator.kind)) continue;
    demand(
      ssa.targetsOf(step).every((target) => incoming[target] === 1 && !ssa.hasPhis(target)),
      'a shared edge',
    );
  }
  demand(reached.size === definition.blocks.length, 'an unreachable block');
  const jumps = definition.blocks.map((block) => block.terminator).filter((each) => each.kind === 'indirectJump');
  demand(jumps.length <= 1, 'several indirect jumps');
  for (const target of jumps.flatMap((each) => each.targets)) {
    const { name, phis } = definition.blocks[target];
    demand(incoming[target] === 1 && phis.length === 0 && landings.get(name) === target, 'a landing');
  }
}

function isLegal(step: Instruction, definition: FunctionDefinition, options: LoweringOptions): boolean {
  const type = (operand: Operand) => typeOf(definition, operand);
  const isWord = (operand: Operand) => type(operand) === 'i32' || type(operand) === 'i64';
  const types = [step.result, step.value, step.left, ...(step.arguments ?? [])].flatMap((each) =>
    each === undefined ? [] : type(each),
  );
  if (types.some(isWideFloat) && !suitsWideFloats(step, types)) return false;
  switch (step.kind) {
    case 'binary':
      if (type(step.result) === 'i1') return ['and', 'or', 'xor'].includes(step.operator);
      return /^[su](div|rem)/.test(step.operator) ? isWord(step.result) : step.operator !== 'frem';
    case 'compare':
      return type(step.left) !== 'i1';
    case 'convert':
      if (step.conversion.includes('ui') && !options.nativeUnsignedConversions) return false;
      return step.conversion.endsWith('tofp')
        ? isWord(step.value)
        : !step.conversion.startsWith('fpto') || isWord(step.result);
    case 'load':
      return type(step.result) !== 'i1';
    case 'store':
      return type(step.value) !== 'i1';
    case 'atomicUpdate':
      return options.nativeAtomics.includes(step.operator) && !type(step.result).startsWith('f');
    case 'intrinsic': {
      const { name, arguments: inputs } = step;
      if (name === 'memcpy' || name === 'memmove' || name === 'memset') {
        const size = inputs[2];
        return typeof size !== 'number' && size.kind === 'integer' && size.value <= options.inlineBytes[name];
      }
      return ALWAYS_NATIVE.test(name) || (options.nativeIntrinsics[name]?.includes(type(inputs[0])) ?? false);
    }
    default:
      return true;
  }
}

function suitsWideFloats(step: Instruction, types: Type[]): boolean {
  if (['copy', 'load', 'store', 'call'].includes(step.kind)) return true;
  if (step.kind === 'select' || types.includes('f128')) return false;
  return step.kind !== 'convert' || types.every((type) => ['i64', 'f32', 'f64', 'f80'].includes(type));
}

function hasLegalTerminator({ terminator }: Block, definition: FunctionDefinition): boolean {
  if (terminator.kind === 'branch')
    return terminator.whenTrue !== terminator.whenFalse && terminator.probability !== undefined;
  if (terminator.kind !== 'switch') return terminator.kind !== 'resume';
  return (
    typeOf(definition, terminator.value) === 'i64' && terminator.cases.every(({ value }, at) => value === BigInt(at))
  );
}
