/** The notation's operands that are addresses. Each gives its bits, with its base's, or `NONE` for a misfit. */
import { NONE } from '@placement/contracts';
import { type Argument, Base, Kind, Stepping } from '@placement/machine-ir';
import { Modifier } from '../opcodes/operands.js';
import { STACK_POINTER, V0, ZERO } from '../registers.js';
import type { Bits } from './immediate-operands.js';

/** Only the scaled offset may be a symbol's. */
function based(isIndexed: boolean, takesSymbol: boolean, bitsOf: (memory: Argument) => number): Bits {
  return (memory) => {
    const { kind, base, id, index, symbol, offset } = memory;
    if (kind !== Kind.Memory || base !== Base.Register || (id >= V0 && id !== STACK_POINTER)) return NONE;
    if ((index !== NONE) !== isIndexed || (symbol !== '' && !takesSymbol) || (offset | 0) !== offset) return NONE;
    const bits = bitsOf(memory);
    return bits === NONE ? NONE : bits | ((id === STACK_POINTER ? 31 : id) << 5);
  };
}

function indexBits({ index, mode, offset, stepping }: Argument, scale: number): number {
  const modifier: Modifier = mode & 15;
  const count = mode >> 4;
  const isWhole = modifier === (count === 0 ? Modifier.None : Modifier.Lsl);
  const option = isWhole ? 0b011 : modifier === Modifier.Uxtw ? 0b010 : modifier === Modifier.Sxtw ? 0b110 : NONE;
  if (option === NONE || (count !== 0 && count !== scale) || (index >= V0 && index !== ZERO)) return NONE;
  if (offset !== 0 || stepping !== Stepping.Never) return NONE;
  return ((index === ZERO ? 31 : index) << 16) | (option << 13) | (count === 0 ? 0 : 1 << 12);
}

/** The access is of two to the power `scale` bytes. It gives nothing for a name that is no address. */
export function addressNamed(name: string, scale: number): Bits | undefined {
  switch (name) {
    case '[Rn]':
      return based(false, false, ({ offset, stepping }) => (offset === 0 && stepping === Stepping.Never ? 0 : NONE));
    case '[Rn+imm12]':
      return based(false, true, ({ offset, stepping, symbol }) => {
        if (stepping !== Stepping.Never) return NONE;
        if (symbol !== '') return 0;
        return offset === ((offset >> scale) & 0xfff) << scale ? (offset >> scale) << 10 : NONE;
      });
    case '[Rn+imm9]':
      return based(false, false, ({ offset, stepping }) =>
        stepping === Stepping.Never && offset >= -256 && offset < 256 ? (offset & 0x1ff) << 12 : NONE,
      );
    case '[Rn+imm9]!':
      return based(false, false, ({ offset, stepping }) => {
        if (stepping === Stepping.Never || offset < -256 || offset >= 256) return NONE;
        return ((offset & 0x1ff) << 12) | (stepping === Stepping.Before ? 1 << 11 : 0);
      });
    case '[Rn+Rm]':
      return based(true, false, (memory) => indexBits(memory, scale));
    case '[Rn+imm7]':
      // It counts in the halves of the pair.
      return based(false, false, ({ offset, stepping }) => {
        const steps = offset >> (scale - 1);
        if (steps << (scale - 1) !== offset || steps < -64 || steps >= 64) return NONE;
        const indexing = stepping === Stepping.Never ? 0b10 : stepping === Stepping.Before ? 0b11 : 0b01;
        return (indexing << 23) | ((steps & 0x7f) << 15);
      });
    default:
      return /^\[Rn\]\+\d+$/.test(name) ? steppedBy(Number(name.slice(5))) : undefined;
  }
}

/** Of a load or a store of structures, which can only step past what it moves. */
function steppedBy(size: number): Bits {
  return based(false, false, ({ offset, stepping }) => {
    if (stepping === Stepping.Never) return offset === 0 ? 0 : NONE;
    return stepping === Stepping.After && offset === size ? (1 << 23) | (31 << 16) : NONE;
  });
}
