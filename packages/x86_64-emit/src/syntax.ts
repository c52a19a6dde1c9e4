/** How AT&T syntax spells registers, symbols and memory. */
import { NONE } from '@placement/contracts';
import { type Argument, Base, family, type InstructionSet, type View, withOffset } from '@placement/machine-ir';
import { RBP, REGISTERS, RSP, XMM0 } from './machine.js';

/** How many bytes of an integer an instruction works on. */
export type Width = 1 | 2 | 4 | 8;

/** The `mode` of a symbol, or of memory at one. That of other memory is the scale of its index. */
export enum Relocation {
  None,
  Plt,
  Got,
  ThreadOffset,
  GeneralDynamic,
}

const RELOCATIONS = ['', '@PLT', '@GOTPCREL', '@gottpoff', '@tlsgd'];

function narrowNameOf(name: string, size: number): string {
  if (size >= 8) return name;
  if (/\d/.test(name)) return name + (size === 1 ? 'b' : size === 2 ? 'w' : 'd');
  const word = name.slice(1);
  return size === 1 ? `${word.replace('x', '')}l` : size === 2 ? word : `e${word}`;
}

/** A float register has one name at each size. */
export const bytes = family((size: number): View => {
  return { size, names: REGISTERS.map((name, id) => `%${id < XMM0 ? narrowNameOf(name, size) : name}`) };
});

const NAMES = bytes(8).names;
const INDIRECT = NAMES.map((name) => `(${name})`);

function spellSymbol({ symbol, offset, mode }: Argument): string {
  return withOffset(symbol + RELOCATIONS[mode], offset);
}

function spellMemory(memory: Argument): string {
  const { base, id, offset, index } = memory;
  if (base === Base.Symbol) return `${spellSymbol(memory)}(%rip)`;
  const registers =
    index === NONE ? INDIRECT[id] : `(${base === Base.Zero ? '' : NAMES[id]},${NAMES[index]},${memory.mode})`;
  return offset === 0 ? registers : offset + registers;
}

export const INSTRUCTION_SET: InstructionSet = {
  stackPointer: RSP,
  link: NONE,
  alsoPreserved: [RBP],
  zero: NONE,
  redZone: 128,
  plainIndexMode: 1,
  immediatePrefix: '$',
  spellSymbol,
  spellMemory,
};
