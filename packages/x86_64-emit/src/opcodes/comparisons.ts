/** Comparisons, and what reads their flags. */
import { family, Flags, Meaning } from '@placement/machine-ir';
import type { Parameter } from '@placement/machine-ir';
import { codeOf, type Condition, negate } from '../conditions.js';
import { anywhere, byWidth, commuting, input } from './forms.js';
import { classic, out, row, SETS_FLAGS, sized, type Sized, tied, twoAddress } from './forms.js';
import type { Width } from '../syntax.js';

const COMPARES = { meaning: Meaning.Compare, flags: Flags.Written, memoryLimit: 1 };
const eitherAnywhere = (width: Width): Parameter[] => [anywhere(width), anywhere(width)];
export const CMP = classic(7, (encoding) => sized('cmp# {1},{0}', encoding, eitherAnywhere, COMPARES));
export const TEST_ZERO = sized('test# {0},{0}', 'r,r/ = size 84w /r', (width) => [input(width)], COMPARES);
export const TEST = sized(
  'test# {0},{1}',
  'r,r/m = size 84w /r | m,r = size 84w /r | imm,acc = size A8w | imm,r/m = size F6w /0',
  eitherAnywhere,
  { flags: Flags.Written, memoryLimit: 1 },
);
/** With a register for its index, the memory form would reach beyond its operand. */
export const BT = sized(
  'bt# {0},{1}',
  'r,r/m = size 0F A3 /r | imm8,r/m = size 0F BA /4',
  (width) => [input(width), input(width)],
  SETS_FLAGS,
);

function comparing(stem: string, last: string): Sized {
  return byWidth((width) => {
    const [suffix, prefix] = width === 4 ? ['ss', ''] : ['sd', '66 '];
    const parameters = [input(width), anywhere(width)];
    return row(`${stem}${suffix} {1},{0}`, `xmm/m,xmm = ${prefix}0F ${last} /r`, parameters, SETS_FLAGS);
  });
}

export const FLOAT_COMPARE = comparing('ucomi', '2E');
export const FLOAT_SIGNALLING_COMPARE = comparing('comi', '2F');
export const SET = family((condition: Condition) =>
  row(`set${condition} {0}`, `r/m = 0F 9${codeOf(condition)} /0`, [out(1)], { flags: Flags.Read }),
);
export const CMOV: (condition: Condition) => Sized = family((condition) => {
  const rows = twoAddress(`cmov${condition}#`, `r/m,r = size 0F 4${codeOf(condition)} /r`, { flags: Flags.Read });
  return commuting(rows, () => CMOV(negate(condition)));
});
export const FLOAT_CMOV = family((condition: Condition) =>
  row(
    `j${negate(condition)} 1f\n\tmovaps {2},{0}\n\t1:`,
    `7${codeOf(negate(condition))} 1f; xmm/m,xmm = 0F 28 /r; 1:`,
    [tied(16), input(16), input(16)],
    { name: 'select', flags: Flags.Read, length: 2 },
  ),
);
