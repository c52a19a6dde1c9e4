/** The constraints that take a register, memory or the flags, and the names in a list of clobbers. */
import { Constraint, NONE, type RegisterId } from '@placement/contracts';
import { bytesOf, isFloat, type Type } from '@placement/ir';
import type { AssemblyClobber, AssemblyContext, AssemblyPlace } from '@placement/select';
import { machineFor, reservedBy } from '../machine.js';
import { Q, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { registerNamed, STACK_POINTER, V0, ZERO } from '../registers.js';
import { takesOnlyConstants } from './constants.js';

const [INTEGER, FLOAT] = [0, 1];

/** Each is given a bare register as its address, which any instruction takes. */
const MEMORY = ['m', 'o', 'Q', 'Ump', '<', '>'];
/** State that no value of ours lies in: that of SVE and SME, and the control and status registers. */
const UNTRACKED = /^(pn?(\d|1[0-5])|ffr|za|zt0|vg|fpcr|fpsr|fpmr|nzcv)$/i;

export function placeOf(code: string, type: Type, context: AssemblyContext): AssemblyPlace | 'constant' | undefined {
  if (MEMORY.includes(code)) return { kind: 'memory' };
  if (code === 'p') return { kind: 'address' };
  if (conditionOf(code) !== undefined) {
    return isFloat(type) ? undefined : { kind: 'carried', constraint: Constraint.Register };
  }
  const place = registerPlaceOf(code, type, context);
  if (place !== undefined) return place.classId === INTEGER && bytesOf(type) > 8 ? undefined : place;
  return takesOnlyConstants(code) ? 'constant' : undefined;
}

type RegisterPlace = Extract<AssemblyPlace, { kind: 'register' | 'reserved' }>;

function registerPlaceOf(code: string, type: Type, { header }: AssemblyContext): RegisterPlace | undefined {
  if (code === 'r' || code === 'g') return inRegister(INTEGER, Constraint.Register);
  if (code === 'w') return inRegister(FLOAT, Constraint.Register);
  if (code === 'X') return inRegister(isFloat(type) ? FLOAT : INTEGER, Constraint.Register);
  const machine = machineFor(undefined, reservedBy(header));
  const subset = machine.subsetNamed(code);
  if (subset !== NONE) return inRegister(machine.subsets[subset].classId, Constraint.Subset, subset);
  const register = code === 'k' ? STACK_POINTER : code[0] === '{' ? registerNamed(code.slice(1, -1)) : undefined;
  if (register === undefined) return undefined;
  const classId = classOf(register);
  if (machine.registers.at(register)?.allocatable === true) return inRegister(classId, Constraint.Fixed, register);
  return { kind: 'reserved', classId, register, move: rows.moveOf(classId === INTEGER ? X : Q) };
}

function inRegister(classId: number, constraint: Constraint, detail = 0): RegisterPlace {
  return { kind: 'register', classId, constraint, detail };
}

function classOf(register: RegisterId): number {
  return register >= V0 && register < STACK_POINTER ? FLOAT : INTEGER;
}

export function clobberOf(name: string, { header }: AssemblyContext): AssemblyClobber | undefined {
  const register = registerNamed(name);
  if (register === undefined) return UNTRACKED.test(name) ? { kind: 'untracked' } : undefined;
  // The text must leave the stack pointer as it found it, whatever it says.
  if (register === STACK_POINTER || register === ZERO) return { kind: 'untracked' };
  const { allocatable } = machineFor(undefined, reservedBy(header)).registers[register];
  return allocatable ? { kind: 'register', classId: classOf(register), register } : { kind: 'reserved', register };
}

/** Of a flag output, such as `{@cceq}`. */
export function conditionOf(code: string): rows.Condition | undefined {
  if (!code.startsWith('{@cc')) return undefined;
  const name = code.slice(4, -1);
  const condition = rows.CONDITION_NAMES.indexOf(name === 'cs' ? 'hs' : name === 'cc' ? 'lo' : name);
  return condition < 0 ? undefined : condition;
}
