import { Constraint } from '@placement/contracts';
import type { Intrinsic, Jump, Terminator } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import { memoryAtBase, memoryAtLabel } from '../code.js';
import { Flags } from '../operations.js';
import { selectReturn } from './calls.js';
import { selectBranchCondition } from './comparisons.js';
import { addressOf, materialise, registerOf } from './constants.js';
import { type Context, read, sequence } from './forms.js';
import { pendingOverflowOf } from './overflow.js';

export const TRAP = sequence('ud2', () => ['ud2'], Flags.Kept);
export const BREAKPOINT = sequence('int3', () => ['int3'], Flags.Kept);

/** The code is the displacement, which is where a handler of clang's traps looks for it. */
export function selectCodedTrap(context: Context, { arguments: [code] }: Intrinsic): void {
  const line = `ud1l ${BigInt.asUintN(8, integerOf(code) ?? 0n)}(%eax),%eax`;
  context.code.emit(sequence('ud1', () => [line], Flags.Kept));
}

export function selectTerminator(context: Context, terminator: Exclude<Terminator, Jump>): void {
  const { code } = context;
  switch (terminator.kind) {
    case 'branch': {
      const operand = terminator.condition;
      const condition = pendingOverflowOf(context, operand) ?? selectBranchCondition(context, operand);
      code.emit({ form: 'branch', mnemonic: 'branch', condition });
      return;
    }
    case 'switch': {
      const table = materialise(context, addressOf(memoryAtLabel(context.addJumpTable())), 'ptr');
      const entry = memoryAtBase(table, 0, registerOf(context, terminator.value), 8);
      return read(code.emit(sequence('switch', (names) => [`jmp *${names.argument(entry, 0)}`])), entry, false);
    }
    case 'indirectJump': {
      const address = registerOf(context, terminator.address);
      code.emit(sequence('jmp', (names) => [`jmp *${names.at(0)}`])).use(address, Constraint.Any);
      return;
    }
    case 'return':
      return selectReturn(context, terminator);
    case 'unreachable':
      code.emit(TRAP);
      return;
  }
}
