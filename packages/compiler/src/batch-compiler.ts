/** A worker's side of `compileInParallel`. All that goes to it and comes back is what a structured clone keeps. */
import { AllocationError, ContractError } from '@placement/contracts';
import { type AnyModule, ModuleError, type Source } from '@placement/ir';
import { checkFields, type Fields } from '@placement/ir/internal';
import { FinishedCodeError } from '@placement/machine-ir';
import { NeedsAssemblerError } from '@placement/target';
import { choose } from './choices.js';
import { type AnyCompiler, ModuleCompiler, type Part } from './module-compiler.js';
import type { CompileOptions } from './options.js';
import { ASSEMBLY, OBJECT, type Output } from './outputs.js';

/** The module's functions from `first` up to `end`. */
export interface Batch {
  readonly first: number;
  readonly end: number;
  /** Another module or other options would give text that doesn't fit the rest. */
  readonly setting: string;
  readonly output: 'assembly' | 'object';
}

/** A `ModuleError` as plain data. A clone of that would keep only its message. */
export interface Refusal extends Pick<ModuleError, 'position' | 'reason'> {
  readonly needsAssembler?: boolean;
  readonly cause?: { readonly message: string; readonly fields: Pick<Error, 'name'> };
}

/** A worker's answer to a `Batch`. It is plain data: post it back as it is. */
export type CompiledBatch =
  { readonly part: Part<unknown>; readonly phases: Readonly<Record<string, number>> } | { readonly refusal: Refusal };

const CAUSES: Readonly<Record<string, { prototype: Error }>> = { AllocationError, ContractError, FinishedCodeError };
const OUTPUTS: Readonly<Record<Batch['output'], Output<unknown, unknown>>> = { assembly: ASSEMBLY, object: OBJECT };
const BATCH: Fields<Batch> = { first: ['integer'], end: ['integer'], setting: ['string'], output: ['string'] };

/** Gives what a worker does with each batch of `compileInParallel`. It takes the same module and options. */
export function createBatchCompiler(module: AnyModule, options: CompileOptions): (batch: Batch) => CompiledBatch {
  let compiler: AnyCompiler = new ModuleCompiler(module, options, ASSEMBLY);
  const setting = settingOf(compiler, options);
  return (batch) => {
    checkFields('a batch', batch, BATCH);
    if (batch.setting !== setting) throw new RangeError(`the batch is of ${batch.setting}, but this is ${setting}`);
    compiler.stopwatch.observe('wait');
    try {
      if (batch.output !== compiler.output.name)
        compiler = new ModuleCompiler(module, options, choose('output', OUTPUTS, batch.output));
      return { part: compiler.compile(batch.first, batch.end), phases: compiler.stopwatch.take() };
    } catch (error) {
      if (error instanceof ModuleError) return { refusal: refusalOf(error) };
      throw error;
    }
  };
}

export function settingOf({ module, targetName }: AnyCompiler, options: CompileOptions): string {
  const { profile = 'release', debugInfo, homes } = options;
  const size = `${module.symbols.length} symbols and ${module.source?.text.length ?? 0} characters`;
  return `${size}, for ${targetName} under ${profile}${debugInfo ? ', debugInfo' : ''}${homes ? ', homes' : ''}`;
}

function refusalOf(error: ModuleError): Refusal {
  const { position, reason, cause } = error;
  if (error instanceof NeedsAssemblerError) return { position, reason: error.obstacle, needsAssembler: true };
  if (!(cause instanceof Error)) return { position, reason };
  return { position, reason, cause: { message: cause.message, fields: { ...cause } } };
}

export function errorOf(source: Source | undefined, { position, reason, cause, needsAssembler }: Refusal): ModuleError {
  if (needsAssembler) return new NeedsAssemblerError(source, position, reason);
  if (cause === undefined) return new ModuleError(source, position, reason);
  const again = Object.assign(new Error(cause.message), cause.fields);
  return new ModuleError(source, position, reason, {
    cause: Object.setPrototypeOf(again, (CAUSES[again.name] ?? Error).prototype),
  });
}
