import { NONE, type RegisterId } from '@placement/contracts';
import { bytesOf, isCall, isFloat, isWideFloat, Op, type Passed, type Signature, type Type } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';
import { alignUp } from '@placement/machine-ir';
import type { Selection } from './selection.js';

/** The registers that carry arguments, or results, in the order in which they are taken. */
export interface Convention {
  readonly integer: readonly RegisterId[];
  readonly float: readonly RegisterId[];
  /** The register that takes a `resultAddress`, where it has one of its own. */
  readonly resultAddress?: RegisterId;
  /** AAPCS64: an integer group aligned to 16 starts at an even register, and a group on the stack ends its class. */
  readonly strictGroups?: boolean;
}

/** Where one argument or result travels. */
export interface ArgumentPlace {
  /** `NONE` for an argument on the stack. */
  readonly register: RegisterId;
  /** From the start of the stack arguments. */
  readonly offset: number;
}

/** Where each argument of a signature travels, and how much stack they take. */
export interface ArgumentPlan {
  readonly places: readonly ArgumentPlace[];
  /** How many registers of each class are taken. */
  readonly integerCount: number;
  readonly floatCount: number;
  /** A multiple of 8. */
  readonly stackSize: number;
  readonly stackAlign: number;
}

const CONVENTION: Fields<Convention> = {
  integer: ['array'],
  float: ['array'],
  resultAddress: optional('integer'),
  strictGroups: optional('boolean'),
};

const checked = new WeakSet<Convention>();

const WORD = 8;

/** The size and the alignment of a scalar's place among the stack arguments. */
export function stackBytesOf(type: Type): number {
  return isWideFloat(type) ? 2 * WORD : WORD;
}

/** Gives each parameter, or each result, the next register of its class, or else a place on the stack. */
export function planArguments(passed: readonly Passed[], convention: Convention): ArgumentPlan {
  if (!checked.has(convention)) {
    checkFields('a convention', convention, CONVENTION);
    checked.add(convention);
  }
  const plan = new Planner(convention, passed.length);
  while (plan.placed < passed.length) {
    const next = plan.placed;
    const { passing } = passed[next];
    if (passing.kind === 'stackCopy') plan.placeCopy(passing.size, passing.align);
    else if (passing.kind === 'group') plan.placeGroup(passed.slice(next, next + passing.count), passing.align);
    else plan.placeScalar(passed[next]);
  }
  return plan;
}

/**
 * Makes room in the frame for the stack arguments of each call. An `alloca` gives memory above the outgoing arguments,
 * so their size must be known before it is selected.
 */
export function reserveOutgoing(
  { ssa, frame }: Selection,
  planner: Convention | ((signature: Signature) => ArgumentPlan),
): void {
  if (ssa.countMade(Op.Alloca) === 0) return;
  for (const step of ssa.allSteps()) {
    if (!isCall(ssa.opOf(step))) continue;
    const signature = ssa.signatureOf(step);
    const { stackSize, stackAlign } =
      typeof planner === 'function' ? planner(signature) : planArguments(signature.parameters, planner);
    if (stackSize > 0 || stackAlign > 16) frame.noteCall(stackSize, stackAlign);
  }
}

class Planner implements ArgumentPlan {
  readonly places: ArgumentPlace[];
  placed = 0;
  integerCount = 0;
  floatCount = 0;
  stackSize = 0;
  stackAlign = 16;

  constructor(
    private readonly convention: Convention,
    count: number,
  ) {
    this.places = new Array<ArgumentPlace>(count);
  }

  placeScalar({ type, passing }: Passed): void {
    const { integer, float, resultAddress } = this.convention;
    let register: RegisterId;
    if (passing.kind === 'resultAddress' && resultAddress !== undefined) register = resultAddress;
    else if (type === 'f80') register = NONE;
    else if (isFloat(type)) register = this.floatCount < float.length ? float[this.floatCount++] : NONE;
    else register = this.integerCount < integer.length ? integer[this.integerCount++] : NONE;
    if (register === NONE) this.placeCopy(stackBytesOf(type), stackBytesOf(type));
    else this.place(register, 0);
  }

  placeCopy(size: number, align: number): void {
    this.alignStack(align);
    this.place(NONE, this.stackSize);
    this.stackSize += alignUp(size, WORD);
  }

  placeGroup(parts: readonly Passed[], align: number): void {
    const { integer, float, strictGroups } = this.convention;
    const floats = parts.filter((part) => isFloat(part.type)).length;
    const integers = parts.length - floats;
    if (strictGroups && integers > 0 && align >= 16) this.integerCount = alignUp(this.integerCount, 2);
    const fits = this.integerCount + integers <= integer.length && this.floatCount + floats <= float.length;
    if (fits && !parts.some((part) => part.type === 'f80')) {
      for (const part of parts) this.placeScalar(part);
      return;
    }
    if (strictGroups && integers > 0) this.integerCount = integer.length;
    if (strictGroups && floats > 0) this.floatCount = float.length;
    this.alignStack(align);
    for (const { type } of parts) {
      const size = isWideFloat(type) ? stackBytesOf(type) : bytesOf(type);
      const offset = alignUp(this.stackSize, size);
      this.place(NONE, offset);
      this.stackSize = offset + size;
    }
    this.alignStack(WORD);
  }

  private place(register: RegisterId, offset: number): void {
    this.places[this.placed++] = { register, offset };
  }

  private alignStack(align: number): void {
    this.stackSize = alignUp(this.stackSize, align);
    this.stackAlign = Math.max(this.stackAlign, align);
  }
}
