/** How the text spells an operand, as in `%w0`. */
import { type Argument, Kind, type View } from '@placement/machine-ir';
import { B, D, H, Q, S, spellMemory, spellSymbol, V, W, X } from '../opcodes/operands.js';
import { STACK_POINTER, V0, ZERO } from '../registers.js';

const INTEGER_VIEWS = new Map<string, View>(Object.entries({ '': X, x: X, w: W }));
const FLOAT_VIEWS = new Map<string, View>(Object.entries({ '': V, b: B, h: H, s: S, d: D, q: Q }));

export function spell(argument: Argument, modifier: string): string | undefined {
  if (argument.kind === Kind.Register) return spellRegister(argument.id, modifier);
  if (argument.kind === Kind.Memory) return modifier === '' || modifier === 'a' ? spellMemory(argument) : undefined;
  const namesView = INTEGER_VIEWS.has(modifier) || FLOAT_VIEWS.has(modifier);
  if (argument.kind === Kind.Immediate) {
    const value = argument.wide ?? argument.offset;
    if (value === 0 && (modifier === 'w' || modifier === 'x')) return `${modifier}zr`;
    if (modifier === 'n') return `${-value}`;
    return namesView || modifier === 'c' || modifier === 'a' ? `${value}` : undefined;
  }
  if (modifier === 'L') return `:lo12:${spellSymbol(argument)}`;
  return namesView || ['c', 'a', 'A', 'l'].includes(modifier) ? spellSymbol(argument) : undefined;
}

function spellRegister(id: number, modifier: string): string | undefined {
  if (id >= V0 && id < STACK_POINTER) return modifier === 'z' ? `z${id - V0}` : FLOAT_VIEWS.get(modifier)?.names[id];
  if (modifier === 'a') return `[${X.names[id]}]`;
  if (id === ZERO && modifier === 'c') return '0';
  return id === STACK_POINTER && modifier === 'w' ? 'wsp' : INTEGER_VIEWS.get(modifier)?.names[id];
}
