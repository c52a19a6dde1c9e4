import {
  bitsOf,
  isAtomicAccess,
  isWideFloat,
  Op,
  type SsaFunction,
  type StepId,
  StepTrait,
  type Type,
} from '@placement/ir';

export function isLegal(type: Type): boolean {
  return isCommon(type) || isWideFloat(type);
}

/** It is legal, and no pass has to look for it. */
export function isCommon(type: Type): boolean {
  switch (type) {
    case 'ptr':
    case 'i32':
    case 'i1':
    case 'i64':
    case 'i8':
    case 'i16':
    case 'f64':
    case 'f32':
      return true;
    default:
      return false;
  }
}

/** Whether a local, a constant or a result has such a type. */
export function hasType(ssa: SsaFunction, isSought: (type: Type) => boolean): boolean {
  for (let local = 0; local < ssa.localCount; local++) if (isSought(ssa.typeOf(local))) return true;
  for (let index = 0; index < ssa.constantCount; index++) if (isSought(ssa.typeOf(ssa.constantAt(index)))) return true;
  return ssa.signature.results.some(({ type }) => isSought(type));
}

/** Whether it is an atomic access that a target may lack: any but the aligned load or store of a word. */
export function isHardAtomic(ssa: SsaFunction, step: StepId): boolean {
  const op = ssa.opOf(step);
  if (op !== Op.Load && op !== Op.Store) return op === Op.AtomicUpdate || op === Op.CompareExchange;
  if (!isAtomicAccess(ssa.accessOf(step))) return false;
  return ssa.hasTrait(step, StepTrait.Unaligned) || bitsOf(accessedType(ssa, step)) > 64;
}

export function accessedType(ssa: SsaFunction, step: StepId): Type {
  return ssa.typeOf(ssa.opOf(step) === Op.Store ? ssa.storedOf(step) : ssa.result(step));
}

export function limbTypesOf(type: Type): Type[] {
  if (isLegal(type)) return [type];
  const bits = bitsOf(type);
  if (bits > 32) return new Array<Type>(Math.ceil(bits / 64)).fill('i64');
  return [bits > 16 ? 'i32' : bits > 8 ? 'i16' : 'i8'];
}
