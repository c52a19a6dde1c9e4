import { Op, type SsaFunction, type SsaOperand } from '@placement/ir';
import type { Draft } from '../draft.js';
import type { LoweringOptions } from '../lowered-function.js';
import { SplittingBuilder } from '../splitting-builder.js';

export type BulkName = keyof LoweringOptions['inlineBytes'];

const REPEAT_PROBABILITY = 0.9;

/** Whether a selector writes out this copy or fill by itself. */
export function fitsInline(ssa: SsaFunction, name: BulkName, inputs: SsaOperand[], options: LoweringOptions): boolean {
  const isSmall = (ssa.unsignedOf(inputs[2]) ?? Infinity) <= options.inlineBytes[name];
  return isSmall && (name !== 'memset' || ssa.integerOf(inputs[1]) !== undefined);
}

/** Makes loops of the `memcpy_inline`s and `memset_inline`s that would otherwise be calls. */
export function expandInlineMemory(draft: Draft, options: LoweringOptions): void {
  if (!draft.contents.inlineMemory) return;
  const { ssa } = draft;
  const build = new SplittingBuilder(draft);
  build.rewrite((step) => {
    const given = ssa.opOf(step) === Op.Intrinsic ? ssa.intrinsicOf(step) : undefined;
    if (given !== 'memcpy_inline' && given !== 'memset_inline') return false;
    const name = given === 'memcpy_inline' ? 'memcpy' : 'memset';
    const inputs = ssa.argumentsOf(step);
    if (fitsInline(ssa, name, inputs, options)) build.writer.intrinsic(name, inputs);
    else writeWordsThenBytes(build, name, inputs);
    return true;
  });
}

function writeWordsThenBytes(build: SplittingBuilder, name: BulkName, [destination, source, size]: SsaOperand[]): void {
  const fill = name === 'memset' ? build.binary(Op.Mul, build.resize(source, 'i64'), 0x0101010101010101n) : undefined;
  const writeUpTo = (start: SsaOperand, end: SsaOperand, type: 'i64' | 'i8'): SsaOperand =>
    build.loop(
      start,
      REPEAT_PROBABILITY,
      (offset) => build.compare('ne', offset, end),
      (offset) => {
        const value = fill ?? build.load(type, build.writer.address(source, offset, 1, 0), 'plain');
        build.store(build.writer.address(destination, offset, 1, 0), build.resize(value, type), 'plain');
        return build.binary(Op.Add, offset, type === 'i64' ? 8n : 1n);
      },
    );
  writeUpTo(writeUpTo(build.constant('i64', 0n), build.binary(Op.And, size, -8n), 'i64'), size, 'i8');
}
