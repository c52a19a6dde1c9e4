/** `*address = *address op other`, as one instruction. */
import { NONE } from '@placement/contracts';
import { Op, type SsaOperand, type StepId } from '@placement/ir';
import { immediate, Kind } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { ADD, SUB } from '../opcodes/table.js';
import { STEP_IN_MEMORY } from '../opcodes/steps.js';
import { memoryAt } from './addresses.js';
import { ARITHMETIC } from './arithmetic.js';
import { widthOf } from './forms.js';
import { directSourceOf } from './sources.js';

/** Says whether the plain store could be selected so. */
export function selectUpdate(selection: Selection, store: StepId): boolean {
  const { ssa, uses, code } = selection;
  const value = ssa.storedOf(store);
  const side = loadedSideOf(selection, store, selection.epoch);
  if (side === NONE || (uses.countOf(value) > 1 && store !== selection.storeForFlags)) return false;
  const step = uses.definitionOf(value);
  const rows = ARITHMETIC[ssa.opOf(step)] ?? ADD;
  const width = widthOf(selection, value);
  const isAddress = ssa.opOf(step) === Op.Address;
  const other = isAddress ? immediate(ssa.offsetOf(step)) : directSourceOf(selection, ssa.operand(step, 1 - side));
  const memory = memoryAt(selection, ssa.addressOf(store));
  const amount = rows === ADD && typeof other !== 'number' && other.kind === Kind.Immediate ? other.offset : 0;
  if (amount === 1 || amount === -1) code.emit(STEP_IN_MEMORY(amount)(width), memory);
  else code.emit(rows.inMemory(width), other, memory);
  return true;
}

/**
 * Whether the terminator in hand finds the zero and the sign flag of the value, which its compare tests, left by an
 * update just before it. That is how a count of references goes down.
 */
export function findsFlagsOfUpdate(selection: Selection, value: SsaOperand): boolean {
  const { ssa, uses, step: branch } = selection;
  if (ssa.opOf(branch) !== Op.Branch || uses.definitionOf(value) === NONE || uses.countOf(value) !== 2) return false;
  const compare = selection.soleDefinitionAs(Op.Compare, ssa.conditionOf(branch));
  if (compare === NONE) return false;
  const store = ssa.previous(ssa.previous(branch) === compare ? compare : branch);
  if (store === NONE || ssa.opOf(store) !== Op.Store || ssa.storedOf(store) !== value) return false;
  if (ssa.accessOf(store) !== 'plain' || loadedSideOf(selection, store, selection.epoch - 1) === NONE) return false;
  selection.storeForFlags = store;
  return true;
}

/** Which input of the stored value's def is what the memory held, with nothing written since. Else `NONE`. */
function loadedSideOf(selection: Selection, store: StepId, epoch: number): number {
  const { ssa, uses } = selection;
  const value = ssa.storedOf(store);
  const step = uses.definitionOf(value);
  if (step === NONE || ssa.blockOf(step) !== selection.block || selection.isNeeded(ssa.result(step))) return NONE;
  const op = ssa.opOf(step);
  const rows = ARITHMETIC[op];
  const isOffset = op === Op.Address && ssa.indexOf(step) === NONE && (ssa.offsetOf(step) | 0) === ssa.offsetOf(step);
  if (rows === undefined && !isOffset) return NONE;
  for (let side = 0; side < (isOffset || rows === SUB ? 1 : 2); side++) {
    const held = ssa.operand(step, side);
    const load = selection.soleDefinitionAs(Op.Load, held);
    if (load === NONE || ssa.accessOf(load) !== 'plain' || uses.epochOf(held) !== epoch) continue;
    if (ssa.addressOf(load) === ssa.addressOf(store)) return side;
  }
  return NONE;
}
