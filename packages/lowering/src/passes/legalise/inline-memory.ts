import { integer, type Instruction, type Intrinsic, type Operand } from '@placement/ir';
import { isIntegerConstant, unsignedValue } from '../clean/fold.js';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import type { LoweringOptions } from '../lowered-function.js';
import { LoopBuilder } from './loop-builder.js';

type BulkName = keyof LoweringOptions['inlineBytes'];

const REPEAT_PROBABILITY = 0.9;

/** Whether a selector writes out this copy or fill by itself. */
export function fitsInline(name: BulkName, [, source, size]: readonly Operand[], options: LoweringOptions): boolean {
  const isSmall = isIntegerConstant(size) && unsignedValue(size) <= options.inlineBytes[name];
  return isSmall && (name !== 'memset' || isIntegerConstant(source));
}

/** Makes loops of the `memcpy_inline`s and `memset_inline`s that would otherwise be calls. Returns whether it met any. */
export function expandInlineMemory(draft: Draft, flow: ControlFlow, options: LoweringOptions): boolean {
  if (!draft.contents.inlineMemory) return false;
  const build = new LoopBuilder(draft);
  return build.rewrite(flow, isInlineMemory, ({ name, arguments: inputs }) => {
    const plainName = name === 'memcpy_inline' ? 'memcpy' : 'memset';
    if (fitsInline(plainName, inputs, options)) build.nativeIntrinsic(plainName, inputs, []);
    else writeWordsThenBytes(build, plainName, inputs);
  });
}

function isInlineMemory(step: Instruction): step is Intrinsic {
  return step.kind === 'intrinsic' && (step.name === 'memcpy_inline' || step.name === 'memset_inline');
}

function writeWordsThenBytes(build: LoopBuilder, name: BulkName, [destination, source, size]: Operand[]): void {
  const fill = name === 'memset' ? build.binary('mul', build.resize(source, 'i64'), 0x0101010101010101n) : undefined;
  const writeUpTo = (start: Operand, end: Operand, type: 'i64' | 'i8'): Operand =>
    build.loop(
      start,
      REPEAT_PROBABILITY,
      (offset) => build.compare('ne', offset, end),
      (offset) => {
        const value = fill ?? build.load(type, build.indexed(source, offset), 'plain');
        build.store(build.indexed(destination, offset), build.resize(value, type), 'plain');
        return build.binary('add', offset, type === 'i64' ? 8n : 1n);
      },
    );
  writeUpTo(writeUpTo(integer('i64', 0), build.binary('and', size, -8n), 'i64'), size, 'i8');
}
