/** How AT&T syntax spells registers, symbols and memory. */
import { NONE } from '@placement/contracts';
import { type Argument, Base, family, type View, withOffset } from '@placement/machine-ir';
import { nameAt, REGISTERS } from './registers.js';

/** How many bytes of an integer an instruction works on. */
export type Width = 1 | 2 | 4 | 8;

/** The `mode` of a symbol, or of memory at one. That of other memory is the scale of its index. */
export enum Relocation {
  None,
  Plt,
  Got,
  ThreadOffset,
  GeneralDynamic,
  LocalDynamic,
  /** From the start of the object's thread-local data, and from the thread pointer. */
  BlockDistance,
  ThreadDistance,
}

const RELOCATIONS = ['', '@PLT', '@GOTPCREL', '@gottpoff', '@tlsgd', '@tlsld', '@dtpoff', '@tpoff'];

export const bytes = family((size: number): View => ({
  size,
  names: REGISTERS.map((_, id) => `%${nameAt(size, id)}`),
}));

const NAMES = bytes(8).names;
const INDIRECT = NAMES.map((name) => `(${name})`);

export function spellSymbol({ symbol, offset, mode }: Argument): string {
  return withOffset(symbol + RELOCATIONS[mode], offset);
}

export function spellMemory(memory: Argument): string {
  const { base, id, offset, index } = memory;
  if (base === Base.Symbol) return `${spellSymbol(memory)}(%rip)`;
  const registers =
    index === NONE ? INDIRECT[id] : `(${base === Base.Zero ? '' : NAMES[id]},${NAMES[index]},${memory.mode})`;
  return offset === 0 ? registers : offset + registers;
}

export const RED_ZONE = 128;
