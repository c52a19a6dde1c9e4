/** Control. The registers that carry arguments and results are operands of the Problem's instruction. */
import { Constraint, InstructionTrait } from '@placement/contracts';
import { family, Flags, GIVEN, Meaning, type Opcode, opcode } from '@placement/machine-ir';
import { reads } from '@placement/machine-ir';
import { type BranchCondition, codeOf, negate } from '../conditions.js';
import { CALLER_SAVED_SUBSET } from '../machine.js';
import { RAX } from '../registers.js';
import { anywhere, inputIn } from './forms.js';
import { CALLS, row } from './forms.js';
import { bytes } from '../syntax.js';

function jumpsOn(condition: BranchCondition): [spelling: string, encoding: string, length: number] {
  if (condition === 'equalAndOrdered') return ['jp 1f\n\tje {0}\n1:', 'target = 7A 02 74', 2];
  if (condition === 'unequalOrUnordered') return ['jne {0}\n\tjp {0}', 'target = 75; target = 7A', 2];
  return [`j${condition} {0}`, `target = 7${codeOf(condition)}`, 1];
}

export const BRANCH: (condition: BranchCondition) => Opcode = family((condition) => {
  const [spelling, encoding, length] = jumpsOn(condition);
  const opposite = () => BRANCH(negate(condition));
  return row(spelling, encoding, [GIVEN], {
    name: 'branch',
    meaning: Meaning.Branch,
    flags: Flags.Read,
    opposite,
    length,
  });
});
export const JUMP = row('jmp {0}', 'target = EB', [GIVEN], { meaning: Meaning.Jump });
const INDIRECT_JUMP = 'r/m = FF /4';
export const JUMP_INDIRECT = row('jmp *{0}', INDIRECT_JUMP, [anywhere(8)]);
/** Within one instruction of the Problem. */
export const SKIP_IF_ZERO = row('je 1f', '74 1f', [], { flags: Flags.Read });
export const END_OF_SKIP = row('1:', '1:', [], { meaning: Meaning.Directive });

const TAIL_CALLS = { meaning: Meaning.Exit, traits: InstructionTrait.ArgumentPoint };
export const CALL = row('call {0}', 'callee = E8', [GIVEN], CALLS);
export const CALL_INDIRECT = row('call *{0}', 'r/m = FF /2', [anywhere(8)], CALLS);
export const TAIL_CALL = row('jmp {0}', 'target = EB | callee = E9', [GIVEN], TAIL_CALLS);
/** The epilogue runs first, and restores the callee-saved registers. */
export const TAIL_CALL_INDIRECT = row(
  'jmp *{0}',
  INDIRECT_JUMP,
  [reads(bytes(8), Constraint.Subset, CALLER_SAVED_SUBSET)],
  TAIL_CALLS,
);
export const WIN64_TAIL_CALL_INDIRECT = row('jmp *{0}', INDIRECT_JUMP, [inputIn(RAX, 8)], TAIL_CALLS);
/** The same indirect jump or call, which may land where there is no `endbr64`. */
export const UNTRACKED = family(({ spelling, encoding, parameters, name, meaning, flags, traits }: Opcode) =>
  opcode(`notrack ${spelling}`, parameters, {
    encoding: encoding?.replace('= ', '= 3E '),
    name,
    meaning,
    flags,
    traits,
  }),
);
export const END_BRANCH = row('endbr64', 'F3 0F 1E FA', [], { meaning: Meaning.Directive, length: 1 });
export const RET = row('ret', 'C3', [], { meaning: Meaning.Exit });
export const TRAP = row('ud2', '0F 0B');
/** The code is the displacement, which is where a handler of clang's traps looks for it. */
export const CODED_TRAP = row('ud1l {0}(%eax),%eax', '0 = 67 0F B9 00 | simm8 = 67 0F B9 40 | imm = 67 0F B9 80', [
  GIVEN,
]);
export const BREAKPOINT = row('int3', 'CC');
