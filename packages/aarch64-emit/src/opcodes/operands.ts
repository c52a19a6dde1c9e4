/** The ways in which an instruction names a register, an address or a symbol, and how the assembler spells them. */
import { NONE } from '@placement/contracts';
import type { Type } from '@placement/ir';
import { type Argument, register, Stepping, type View, withOffset } from '@placement/machine-ir';
import { FRAME_POINTER, LINK, SCRATCH, STACK_POINTER, V0, ZERO } from '../registers.js';

function view(letter: string, size: number, suffix = ''): View {
  const names = Array.from({ length: STACK_POINTER }, (_, id) => `${letter}${id < V0 ? id : id - V0}${suffix}`);
  return { names: [...names, letter === 'w' ? 'wsp' : 'sp', `${letter}zr`], size };
}

export const W = view('w', 4);
export const X = view('x', 8);
export const B = view('b', 1);
export const H = view('h', 2);
export const S = view('s', 4);
export const D = view('d', 8);
export const Q = view('q', 16);
export const V = view('v', 16);
export const V8 = view('v', 8, '.8b');
export const V16 = view('v', 16, '.16b');

export function viewOf(type: Type): View {
  if (type === 'i64' || type === 'ptr') return X;
  if (type === 'f64') return D;
  if (type === 'f32') return S;
  return type === 'f128' ? Q : W;
}

/** The view that moves this many bytes, whatever they mean. */
export function viewOfSize(size: number): View {
  if (size === 16) return Q;
  return size === 8 ? X : W;
}

export const SP = register(STACK_POINTER);
export const ZR = register(ZERO);
export const X16 = register(SCRATCH);
export const X29 = register(FRAME_POINTER);
export const X30 = register(LINK);

/** What is done to an instruction's last register, or to an index, on its way in. An extension shifts left as well. */
export enum Modifier {
  None,
  Lsl,
  Lsr,
  Asr,
  Uxtb,
  Uxth,
  Uxtw,
  Sxtb,
  Sxth,
  Sxtw,
}
export const MODIFIER_NAMES = ['', 'lsl', 'lsr', 'asr', 'uxtb', 'uxth', 'uxtw', 'sxtb', 'sxth', 'sxtw'];

/** The `mode` of an address that has an index. */
export function indexMode(modifier: Modifier, count: number): number {
  return modifier | (count << 4);
}

/** The `mode` of a symbol, or of an address that adds one's low twelve bits. */
export enum Relocation {
  None,
  Low,
  Got,
  GotLow,
  ThreadOffset,
  ThreadOffsetLow,
  Descriptor,
  DescriptorLow,
  /** The upper and the lower 16 bits of a distance from the thread pointer. */
  LocalHigh,
  LocalLow,
}
const RELOCATIONS = [
  '',
  ':lo12:',
  ':got:',
  ':got_lo12:',
  ':gottprel:',
  ':gottprel_lo12:',
  ':tlsdesc:',
  ':tlsdesc_lo12:',
  ':tprel_g1:',
  ':tprel_g0_nc:',
];

export function spellSymbol({ symbol, offset, mode }: Argument): string {
  return RELOCATIONS[mode] + withOffset(symbol, offset);
}

export function spellMemory(memory: Argument): string {
  const { offset, index, mode, stepping } = memory;
  const base = X.names[memory.id];
  if (index !== NONE) {
    const modifier = mode & 15;
    const name = (modifier >= Modifier.Uxtb ? W : X).names[index];
    if (modifier === Modifier.None) return `[${base}, ${name}]`;
    return `[${base}, ${name}, ${MODIFIER_NAMES[modifier]}${mode === modifier ? '' : ` #${mode >> 4}`}]`;
  }
  if (memory.symbol !== '') return `[${base}, ${spellSymbol(memory)}]`;
  if (stepping === Stepping.Never) return offset === 0 ? `[${base}]` : `[${base}, #${offset}]`;
  return stepping === Stepping.Before ? `[${base}, #${offset}]!` : `[${base}], #${offset}`;
}
