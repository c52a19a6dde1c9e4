import type { Instruction, Phi, Terminator } from '../instructions.js';
import { Op, StepTrait } from './ops.js';

export type Step = Phi | Instruction | Terminator;
/** A step as the converters see it. */
export type Fields = Record<string, unknown>;

/** Which of a step's fields its columns hold, in order. A list stands for its items, and a missing index for none. */
export interface Layout<Field extends PropertyKey = string> {
  /** Or else the field that names it. */
  readonly op: Op | Field;
  readonly operands?: readonly Field[];
  readonly targets?: readonly Field[];
  readonly details?: readonly Field[];
}

export const LAYOUTS: { readonly [Each in Step as Each['kind']]: Layout<keyof Each> } = {
  binary: { op: 'operator', operands: ['left', 'right'] },
  convert: { op: 'conversion', operands: ['value'] },
  compare: { op: Op.Compare, operands: ['left', 'right'], details: ['predicate'] },
  select: { op: Op.Select, operands: ['condition', 'whenTrue', 'whenFalse'] },
  shuffle: { op: Op.Shuffle, operands: ['left', 'right'], details: ['lanes'] },
  vector: { op: Op.Vector, operands: ['arguments'], details: ['form'] },
  address: { op: Op.Address, operands: ['base', 'index'], details: ['scale', 'offset'] },
  copy: { op: Op.Copy, operands: ['value'] },
  phi: { op: Op.Phi, operands: ['values'], targets: ['blocks'] },
  reserve: { op: Op.Reserve, details: ['align', 'size'] },
  alloca: { op: Op.Alloca, operands: ['size'], details: ['align'] },
  load: { op: Op.Load, operands: ['address'], details: ['access'] },
  store: { op: Op.Store, operands: ['address', 'value'], details: ['access'] },
  atomicUpdate: { op: Op.AtomicUpdate, operands: ['address', 'value'], details: ['ordering', 'operator'] },
  compareExchange: { op: Op.CompareExchange, operands: ['address', 'expected', 'replacement'], details: ['ordering'] },
  fence: { op: Op.Fence, details: ['ordering'] },
  call: { op: Op.Call, operands: ['arguments', 'callee'], details: ['signature'] },
  intrinsic: { op: Op.Intrinsic, operands: ['arguments'], details: ['name'] },
  targetIntrinsic: { op: Op.TargetIntrinsic, operands: ['arguments'], details: ['name'] },
  assembly: { op: Op.Assembly, operands: ['arguments'], details: ['code'] },
  readRegister: { op: Op.ReadRegister, details: ['register'] },
  writeRegister: { op: Op.WriteRegister, operands: ['value'], details: ['register'] },
  landingPad: { op: Op.LandingPad, details: ['clauses', 'cleanup'] },
  jump: { op: Op.Jump, targets: ['target'] },
  branch: { op: Op.Branch, operands: ['condition'], targets: ['whenTrue', 'whenFalse'], details: ['probability'] },
  // Each case then adds its constant and its target.
  switch: { op: Op.Switch, operands: ['value'], targets: ['otherwise'] },
  indirectJump: { op: Op.IndirectJump, operands: ['address'], targets: ['targets'] },
  return: { op: Op.Return, operands: ['values'] },
  unreachable: { op: Op.Unreachable },
  resume: { op: Op.Resume, operands: ['exception'] },
  invoke: { op: Op.Invoke, operands: ['arguments', 'callee'], targets: ['normal', 'unwind'], details: ['signature'] },
  assemblyJump: { op: Op.AssemblyJump, operands: ['arguments'], targets: ['next', 'targets'], details: ['code'] },
};

/** A layout has at most one among its operands, and one among its targets. */
export const LISTS: readonly string[] = ['arguments', 'values', 'blocks', 'targets'];

export const TRAITS = [
  { name: 'unaligned', trait: StepTrait.Unaligned },
  { name: 'aligned', trait: StepTrait.Aligned },
  { name: 'tail', trait: StepTrait.Tail },
  { name: 'mustTail', trait: StepTrait.MustTail },
  { name: 'returnsTwice', trait: StepTrait.ReturnsTwice },
  { name: 'safepoint', trait: StepTrait.Safepoint },
  { name: 'untracked', trait: StepTrait.Untracked },
] as const;
