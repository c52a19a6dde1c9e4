import { type FieldKinds, Fields, Machine, type ClassDescription, type RegisterSize } from '@placement/contracts';
import { requireCount } from './require-count.js';

/** One class of a Machine that `machineWith` makes. Each set of registers is a list of names, or a count. */
export interface ClassOptions {
  /** How many are allocatable. The default is 4. */
  readonly registers?: number;
  /** The bytes in a register. The default is 8. */
  readonly size?: RegisterSize;
  /** A count takes the last registers. */
  readonly calleeSaved?: number | readonly string[];
  /** The bytes that survive a call in those. The default is all. */
  readonly savedSize?: RegisterSize;
  /** A count takes the first registers. */
  readonly staging?: number | readonly string[];
  /** A count takes the registers just before a count of callee-saved ones, or else the last. */
  readonly scratch?: number | readonly string[];
  readonly subsets?: Readonly<Record<string, readonly string[]>>;
}

/** The class `int` of a Machine that `machineWith` makes, and perhaps a second. */
export interface MachineOptions extends ClassOptions {
  /** Adds a class `float`, of `f0`, `f1` and so on. */
  readonly float?: ClassOptions;
}

const CLASS_KINDS: FieldKinds<ClassOptions> = {
  registers: 'number',
  size: 'number',
  calleeSaved: ['number', 'array'],
  savedSize: 'number',
  staging: ['number', 'array'],
  scratch: ['number', 'array'],
  subsets: 'object',
};
const CLASS_OPTIONS = new Fields(CLASS_KINDS);
const OPTIONS = new Fields<MachineOptions>({ ...CLASS_KINDS, float: 'object' });

/** A small Machine named `test`, whose class `int` has `r0`, `r1` and so on, in that order. */
export function machineWith(options: MachineOptions = {}): Machine {
  OPTIONS.check('options of machineWith', options);
  CLASS_OPTIONS.check('`float` of machineWith', options.float ?? {});
  const classes = [classWith('int', 'r', options)];
  if (options.float !== undefined) classes.push(classWith('float', 'f', options.float));
  return new Machine({ name: 'test', classes });
}

function classWith(name: string, prefix: string, options: ClassOptions): ClassDescription {
  const { registers = 4, size = 8, savedSize = size, calleeSaved = 0, staging = 0, scratch = 0 } = options;
  requireCount('registers', registers);
  const order = Array.from({ length: registers }, (_, index) => `${prefix}${index}`);
  const endingAt = (end: number, set: number | readonly string[]): string[] => {
    if (typeof set !== 'number') return [...set];
    requireCount(`a count of class \`${name}\``, set, 0);
    if (set > end || end > registers) throw new RangeError(`class \`${name}\` has only ${registers} registers`);
    return order.slice(end - set, end);
  };
  return {
    name,
    size,
    registers: order.map((register) => ({ name: register })),
    order,
    calleeSaved: endingAt(registers, calleeSaved).map((register) => ({ register, size: savedSize })),
    argumentStaging: endingAt(typeof staging === 'number' ? staging : 0, staging),
    scratchShared: endingAt(registers - (typeof calleeSaved === 'number' ? calleeSaved : 0), scratch),
    subsets: Object.entries(options.subsets ?? {}).map(([subset, members]) => ({
      name: subset,
      registers: [...members],
    })),
  };
}
