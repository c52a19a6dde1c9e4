/** The frame. The memory of a push or a pop steps the stack pointer. */
import { Flags, Meaning, type Opcode } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import { input } from './forms.js';
import { hex, MOVES, out, row } from './forms.js';

export const PUSH = row('pushq {1}', '+r = 50', [out(8), input(8)], MOVES);
export const POP = row('popq {0}', '+r = 58', [out(8), input(8)], MOVES);

type Step = readonly [spelling: string, encoding: string];

/** Lowers the stack pointer to a register's value, and never further. On the way it reads the memory 2, at the top. */
function probing(...steps: Step[]): Opcode {
  const [spelling, encoding] = [steps.map((step) => step[0]).join('\n\t'), steps.map((step) => step[1]).join('; ')];
  const options = { name: 'probe', meaning: Meaning.Move, flags: Flags.Written, probes: true, length: steps.length };
  return row(spelling, encoding, [out(8), input(8), input(1)], options);
}

const PAGE = [0, 8, 16, 24].map((shift) => hex((PROBE_INTERVAL >> shift) & 0xff)).join(' ');
const LOWER: Step = [`1: subq $${PROBE_INTERVAL},{0}`, `1:; acc = REX.W 2D ${PAGE} | r/ = REX.W 81 /5 ${PAGE}`];
const TOUCH: Step = ['cmpb $0,{2}', 'm = 80 /7 00'];
const COMPARE: Step = ['cmpq {1},{0}', 'r,r/ = REX.W 39 /r'];
/** By one or more whole pages, from a place that has been touched. */
export const PROBE_PAGES = probing(LOWER, TOUCH, COMPARE, ['jne 1b', '75 1b']);
/** By any distance. The register is a page too high meanwhile. */
export const PROBE_DOWN = probing(
  [`addq $${PROBE_INTERVAL},{1}`, `acc = REX.W 05 ${PAGE} | r/ = REX.W 81 /0 ${PAGE}`],
  ['jmp 2f', 'EB 2f'],
  LOWER,
  [`2: ${TOUCH[0]}`, `2:; ${TOUCH[1]}`],
  COMPARE,
  ['ja 1b', '77 1b'],
  [`subq $${PROBE_INTERVAL},{1}`, `acc = REX.W 2D ${PAGE} | r/ = REX.W 81 /5 ${PAGE}`],
  ['movq {1},{0}', 'r,r/ = REX.W 89 /r'],
  TOUCH,
);
