/** The intrinsics that we have, by LLVM's names less `llvm.`, as `aarch64.neon.umull.v4i32`. */
import { bitsOf, type Type, type VectorType } from '@placement/ir';
import type { Opcode } from '@placement/machine-ir';
import { half, type Lanes } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { across, binary, byLane, comparing, fromIntegers, laneBitsIn, long, narrow } from './intrinsic-shapes.js';
import { narrowFloats, narrowOfTwo, paired, pairwise, repeated, shifting } from './intrinsic-shapes.js';
import { type Shape, type ShapeOf, toIntegers, unary } from './intrinsic-shapes.js';

export interface RowIntrinsic extends Shape {
  readonly mnemonic: string;
  readonly row: (lanes: Lanes) => Opcode;
}

/** It names so many registers in a row. A kind is the name, with `N` for their number. */
export interface ListIntrinsic {
  readonly kind: 'tblN' | 'tbxN' | 'ldN' | 'ld1xN' | 'ldNr' | 'ldNlane' | 'stN' | 'st1xN' | 'stNlane';
  readonly registers: number;
  readonly parameters: readonly Type[];
  readonly results: readonly Type[];
  readonly lanes: Lanes;
}

export type NeonIntrinsic = RowIntrinsic | ListIntrinsic;
type Table = Map<string, NeonIntrinsic>;

const PREFIX = 'aarch64.neon.';

function addRows(table: Table): void {
  const bytes: Type[] = ['v8i8', 'v16i8'];
  const short: Type[] = ['v4i16', 'v8i16'];
  const words: Type[] = ['v2i32', 'v4i32'];
  const upTo32 = [...bytes, ...short, ...words];
  const fourOrMore: Type[] = [...bytes, ...short, 'v4i32'];
  const integers: Type[] = [...upTo32, 'v1i64', 'v2i64'];
  const withScalars: Type[] = [...integers, 'i32', 'i64'];
  const twoFloats: Type[] = ['v2f32', 'v2f64'];
  const floats: Type[] = [...twoFloats, 'v4f32', 'v1f64', 'f32', 'f64'];
  const narrowed: Type[] = ['v8i8', 'v4i16', 'v2i32'];

  /** The intrinsics are named as their instructions are, or else by the keys. */
  function add<Mnemonic extends string>(
    group: rows.VectorRows<Mnemonic>,
    shapeOf: ShapeOf,
    types: readonly Type[],
    names: NoInfer<Mnemonic>[] | Record<string, NoInfer<Mnemonic>>,
  ): void {
    const shapes = types.map(shapeOf);
    for (const [key, mnemonic] of Object.entries(names)) {
      const row = (lanes: Lanes): Opcode => group(mnemonic, lanes);
      const name = PREFIX + (Array.isArray(names) ? mnemonic : key);
      for (const shape of shapes) table.set([name, ...shape.named].join('.'), { ...shape, mnemonic, row });
    }
  }

  add(rows.BINARY, binary, upTo32, ['shadd', 'uhadd', 'srhadd', 'urhadd', 'shsub', 'uhsub', 'sabd', 'uabd']);
  add(rows.BINARY, binary, upTo32, ['smax', 'umax', 'smin', 'umin', 'smaxp', 'umaxp', 'sminp', 'uminp']);
  add(rows.BINARY, binary, [...upTo32, 'v2i64'], ['addp']);
  add(rows.BINARY, binary, withScalars, ['sqadd', 'uqadd', 'sqsub', 'uqsub']);
  add(rows.BINARY, binary, withScalars, ['sqshl', 'uqshl', 'sqrshl', 'uqrshl']);
  add(rows.BINARY, binary, [...integers, 'i64'], ['sshl', 'ushl', 'srshl', 'urshl']);
  add(rows.BINARY, binary, [...short, ...words, 'i32'], ['sqdmulh', 'sqrdmulh']);
  add(rows.BINARY, byLane(64), [...short, ...words], { 'sqdmulh.lane': 'sqdmulh', 'sqrdmulh.lane': 'sqrdmulh' });
  add(rows.BINARY, byLane(128), [...short, ...words], { 'sqdmulh.laneq': 'sqdmulh', 'sqrdmulh.laneq': 'sqrdmulh' });
  add(rows.BINARY, binary, bytes, ['pmul']);
  add(rows.MIXED_SUM, binary, withScalars, ['suqadd', 'usqadd']);
  add(rows.UNARY, unary, withScalars, ['sqabs', 'sqneg']);
  add(rows.UNARY, unary, [...integers, 'i64'], ['abs']);
  add(rows.UNARY, unary, upTo32, ['cls']);
  add(rows.UNARY, unary, words, ['urecpe', 'ursqrte']);
  add(rows.LEFT_SHIFT, shifting(unary, 'left', true), withScalars, ['sqshlu']);
  add(rows.LEFT_SHIFT_INTO, shifting(binary, 'left'), integers, { vsli: 'sli' });
  add(rows.RIGHT_SHIFT_INTO, shifting(binary, 'right'), integers, { vsri: 'sri' });

  add(rows.LONG, long, ['v8i16', 'v4i32', 'v2i64'], ['smull', 'umull']);
  add(rows.LONG, long, ['v4i32', 'v2i64'], ['sqdmull']);
  add(rows.LONG, long, ['v8i16'], ['pmull']);
  add(rows.PAIR_SUMS, paired, upTo32, ['saddlp', 'uaddlp']);
  add(rows.NARROW, narrow, narrowed, ['sqxtn', 'uqxtn', 'sqxtun']);
  add(rows.HIGH_NARROW, narrowOfTwo, narrowed, ['raddhn', 'rsubhn']);
  add(rows.NARROW_SHIFT, shifting(narrow, 'right'), [...narrowed, 'i32'], ['sqshrn', 'uqshrn', 'sqshrun']);
  add(rows.NARROW_SHIFT, shifting(narrow, 'right'), [...narrowed, 'i32'], ['sqrshrn', 'uqrshrn', 'sqrshrun']);
  add(rows.NARROW_SHIFT, shifting(narrow, 'right'), narrowed, ['rshrn']);

  add(rows.ACROSS, across(true), fourOrMore, { saddv: 'addv', smaxv: 'smaxv', sminv: 'sminv' });
  add(rows.ACROSS, across(false), fourOrMore, { uaddv: 'addv', umaxv: 'umaxv', uminv: 'uminv' });
  add(rows.BINARY, pairwise, ['v2i32', 'v2i64'], { saddv: 'addp', uaddv: 'addp' });
  add(rows.BINARY, pairwise, ['v2i32'], { smaxv: 'smaxp', sminv: 'sminp', umaxv: 'umaxp', uminv: 'uminp' });
  add(rows.LONG_ACROSS, across(true, 2), fourOrMore, ['saddlv']);
  add(rows.LONG_ACROSS, across(false, 2), fourOrMore, ['uaddlv']);
  add(rows.PAIR_SUMS, across(false, 2), ['v2i32'], { saddlv: 'saddlp', uaddlv: 'uaddlp' });

  add(rows.BINARY, binary, floats, ['fmax', 'fmin', 'fmaxnm', 'fminnm', 'fmulx', 'frecps', 'frsqrts']);
  add(rows.BINARY, binary, [...twoFloats, 'v4f32'], ['faddp', 'fmaxp', 'fminp', 'fmaxnmp', 'fminnmp']);
  add(rows.BINARY, binary, [...twoFloats, 'v4f32', 'v1f64'], ['fabd']);
  add(rows.BINARY, comparing, floats, ['facge', 'facgt']);
  add(rows.UNARY, unary, floats, ['frecpe', 'frsqrte']);
  add(rows.UNARY, toIntegers, floats, ['fcvtas', 'fcvtms', 'fcvtns', 'fcvtps', 'fcvtzs']);
  add(rows.UNARY, toIntegers, floats, ['fcvtau', 'fcvtmu', 'fcvtnu', 'fcvtpu', 'fcvtzu']);
  add(rows.RIGHT_SHIFT, shifting(toIntegers, 'right'), floats, { vcvtfp2fxs: 'fcvtzs', vcvtfp2fxu: 'fcvtzu' });
  add(rows.RIGHT_SHIFT, shifting(fromIntegers, 'right'), floats, { vcvtfxs2fp: 'scvtf', vcvtfxu2fp: 'ucvtf' });
  add(rows.NARROW, narrowFloats, ['v2f32'], ['fcvtxn']);
  add(rows.ACROSS, across(false), ['v4f32'], ['fmaxv', 'fminv', 'fmaxnmv', 'fminnmv']);
  add(rows.BINARY, pairwise, twoFloats, { fmaxv: 'fmaxp', fminv: 'fminp', fmaxnmv: 'fmaxnmp', fminnmv: 'fminnmp' });
  add(rows.BINARY, pairwise, [...twoFloats, 'v4f32'], { faddv: 'faddp' });
}

function addLists(table: Table): void {
  const types = 'v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64 v2f32 v4f32 v1f64 v2f64'.split(' ') as Type[];
  for (const type of types) {
    const lanes = half(laneBitsIn(type), bitsOf(type) === 128);
    for (let registers = 1; registers <= 4; registers++) {
      const add = (kind: ListIntrinsic['kind'], parameters: Type[], results: Type[]): void => {
        const name = `${PREFIX}${kind.replace('N', `${registers}`)}.${type}${parameters.includes('ptr') ? '.p0' : ''}`;
        table.set(name, { kind, registers, parameters, results, lanes });
      };
      if (lanes.bits === 8) {
        add('tblN', [...repeated(registers, 'v16i8'), type], [type]);
        add('tbxN', [type, ...repeated(registers, 'v16i8'), type], [type]);
      }
      if (registers === 1) continue;
      const list = repeated(registers, type);
      for (const kind of ['ldN', 'ld1xN', 'ldNr'] as const) add(kind, ['ptr'], list);
      for (const kind of ['stN', 'st1xN'] as const) add(kind, [...list, 'ptr'], []);
      add('ldNlane', [...list, 'i64', 'ptr'], list);
      add('stNlane', [...list, 'i64', 'ptr'], []);
    }
  }
}

let table: Table | undefined;

export function neonIntrinsics(): ReadonlyMap<string, NeonIntrinsic> {
  if (table !== undefined) return table;
  table = new Map();
  addRows(table);
  addLists(table);
  return table;
}

export function effectOfIntrinsic(name: string, parameters: readonly Type[], results: readonly Type[]) {
  const found = neonIntrinsics().get(name);
  const areAlike = (ours: readonly Type[], given: readonly Type[]) => ours.join() === given.map(asIntegers).join();
  if (found === undefined || !areAlike(found.parameters, parameters) || !areAlike(found.results, results))
    return undefined;
  return parameters.includes('ptr') ? 'effect' : 'pure';
}

function asIntegers(type: Type): Type {
  return type === 'v2ptr' ? 'v2i64' : type;
}

export function interleavedAccess(kind: 'load' | 'store', count: number, type: VectorType): string | undefined {
  // One `zip` makes the register to store, and needs no neighbours.
  if (kind === 'store' && count === 2 && bitsOf(type) === 64) return undefined;
  return `${PREFIX}${kind === 'load' ? 'ld' : 'st'}${count}.${asIntegers(type)}.p0`;
}
