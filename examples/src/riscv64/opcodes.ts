/** The table of opcodes. Only the rows that the finisher makes, and those that pass control, need a `meaning`. */
import { InstructionTrait } from '@placement/contracts';
import { CallFrameLines, family, GIVEN, Meaning, type Opcode, opcode, reads, writes } from '@placement/machine-ir';
import { NAMES } from './machine.js';

const bytes = (size: number) => ({ names: NAMES, size });
const [IN, OUT] = [reads(bytes(8)), writes(bytes(8))];

export const UNARY = family((name: string) => opcode(`${name} {0}, {1}`, [OUT, IN]));
export const BINARY = family((name: string) => opcode(`${name} {0}, {1}, {2}`, [OUT, IN, IN]));
export const SHIFT = family((name: string) => opcode(`${name} {0}, {1}, {2}`, [OUT, IN, GIVEN]));
export const ADD = opcode('add {0}, {1}, {2}', [OUT, IN, IN], { meaning: Meaning.Add });
export const ADDI = opcode('addi {0}, {1}, {2}', [OUT, IN, GIVEN], { meaning: Meaning.Add });
export const MV = opcode('mv {0}, {1}', [OUT, IN], { meaning: Meaning.Move });
export const LI = opcode('li {0}, {1}', [OUT, GIVEN], { meaning: Meaning.Move });
export const LLA = opcode('lla {0}, {1}', [OUT, GIVEN]);
export const LA = opcode('.option push\n\t.option pic\n\tla {0}, {1}\n\t.option pop', [OUT, GIVEN], { name: 'la' });
/** A frame object's address. The finisher makes an addition of it, once the offset is known. */
export const ADDRESS = opcode('address {0}, {1}', [OUT, GIVEN], { meaning: Meaning.Address });

const LETTERS: Readonly<Record<number, string>> = { 1: 'b', 2: 'h', 4: 'w', 8: 'd' };
export const LOAD = family((size: number) =>
  opcode(`l${LETTERS[size]}${size < 8 ? 'u' : ''} {0}, {1}`, [OUT, reads(bytes(size))], { meaning: Meaning.Move }),
);
export const STORE = family((size: number) =>
  opcode(`s${LETTERS[size]} {1}, {0}`, [writes(bytes(size)), reads(bytes(size))], { meaning: Meaning.Move }),
);

/** Each stands beside its opposite. The assembler itself mends a branch that doesn't reach. */
const CONDITIONS = ['eq', 'ne', 'lt', 'ge', 'gt', 'le', 'ltu', 'geu', 'gtu', 'leu'];
export const BRANCH = family((condition: string): Opcode => {
  const opposite = () => BRANCH(CONDITIONS[CONDITIONS.indexOf(condition) ^ 1]);
  return opcode(`b${condition} {0}, {1}, {2}`, [IN, IN, GIVEN], { meaning: Meaning.Branch, opposite });
});
export const JUMP = opcode('j {0}', [GIVEN], { meaning: Meaning.Jump });
export const UNIMP = opcode('unimp');
/** Lowers `sp` to a register's value, and reads from each page on the way. */
export const PROBE_DOWN = opcode(
  '1: lb zero, 0({0})\n\taddi {0}, {0}, -2048\n\tbgtu {0}, {1}, 1b\n\tmv {0}, {1}\n\tlb zero, 0({0})',
  [OUT, IN],
  { meaning: Meaning.Move, probes: true, length: 5 },
);

// The last argument of each is `ra`.
const CALLS = { meaning: Meaning.Call, traits: InstructionTrait.Call | InstructionTrait.ArgumentPoint };
export const CALL = opcode('call {0}@plt', [GIVEN, OUT], CALLS);
export const JALR = opcode('jalr {0}', [IN, OUT], CALLS);
export const RET = opcode('ret', [IN], { meaning: Meaning.Exit });

export const CALL_FRAME = new CallFrameLines(NAMES);
