/** The intrinsics that clang doesn't write as plain IR, by their names in LLVM. */
import { NONE } from '@placement/contracts';
import { bytesOf, isVector, type StepId, type Type } from '@placement/ir';
import type { Selection } from '@placement/select';
import { vectorOf, VectorWriter } from '../writer.js';
import type { Add, Select } from './entries.js';
import { addMmx } from './mmx.js';
import { addScalars } from './scalar.js';
import { addSse } from './sse.js';

interface Entry {
  /** The parameters and then the result: `x` is a vector of 16 bytes, `m` one of 8, and the others are types. */
  readonly shape: string;
  readonly select: Select;
}

/** These have effects, or follow a rounding mode that the program may change around them. */
const STAYS_IN_PLACE = /maskmov|movnt|emms|fence|clflush|mxcsr|rdtsc|\.cvt(?:[ps][sd]2|pi2ps)/;

let table: Map<string, Entry> | undefined;

function entryNamed(name: string): Entry | undefined {
  if (table === undefined) {
    const entries = (table = new Map<string, Entry>());
    const add: Add = (suffix, shape, select) => entries.set(`x86.${suffix}`, { shape, select });
    addSse(add);
    addMmx(add);
    addScalars(add);
  }
  return table.get(name);
}

export function targetIntrinsic(
  name: string,
  parameters: readonly Type[],
  results: readonly Type[],
): 'pure' | 'effect' | undefined {
  const spell = (type: Type): string =>
    !isVector(type) ? type : bytesOf(type) === 16 ? 'x' : bytesOf(type) === 8 ? 'm' : type;
  if (entryNamed(name)?.shape !== [...parameters.map(spell), '>', ...results.map(spell)].join(' ')) return undefined;
  return STAYS_IN_PLACE.test(name) ? 'effect' : 'pure';
}

export function selectTargetIntrinsic(selection: Selection, step: StepId): void {
  const { ssa } = selection;
  const writer = new VectorWriter(selection);
  const result = ssa.resultsOf(step).at(0) ?? NONE;
  const entry = entryNamed(ssa.targetIntrinsicOf(step));
  if (entry === undefined)
    throw selection.refusal(`lowering has left \`${ssa.targetIntrinsicOf(step)}\`, which x86_64 lacks`);
  if (result === NONE && !entry.shape.endsWith('>')) return;
  const vector = entry.select(writer, ssa.argumentsOf(step).map(vectorOf), result);
  if (vector) writer.define(result, vector);
}
