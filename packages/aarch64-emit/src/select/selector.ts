import { NONE, type ValueId } from '@placement/contracts';
import { isBinary, type LocalId, Op, type SsaOperand, type StepId } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import { reserveOutgoing, type Selection, type Selector } from '@placement/select';
import { planSignature } from '../conventions.js';
import { SP, viewOf, W, X, X29 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { memoryForRun, selectAddress } from './addresses.js';
import { selectArithmeticIntrinsic } from './arithmetic-intrinsics.js';
import { selectPlainBinary, selectProduct, selectSum } from './arithmetic.js';
import { isOrdered, selectAtomicUpdate, selectCompareExchange, selectCompareExchangePair } from './atomics.js';
import { selectOrderedLoad, selectOrderedStore } from './atomics.js';
import { selectLogical, selectShift } from './bitwise.js';
import { copyBytes, fillBytes } from './block-memory.js';
import { selectCall, selectReturn, selectTailCall } from './calls.js';
import { selectCanaryCheck, selectCanarySet } from './canary.js';
import { selectBranch, selectJumpTable, selectSelect } from './choices.js';
import { emitCompare, selectChain } from './conditions.js';
import { selectConversion } from './conversions.js';
import { Entry } from './entry.js';
import { selectLoad, selectStore, selectStorePair } from './memory.js';
import { checkReservations, selectReadRegister, selectWriteRegister } from './named-registers.js';
import { selectGetRounding, selectSetRounding } from './rounding.js';
import { selectAlloca, selectReserve, selectReturnAddress, selectSaveRegisters } from './stack.js';
import { selectThreadLocalAddress } from './thread-local.js';
import { defineConstant, pointedAt, valueFor } from './values.js';
import { selectTargetIntrinsic } from './vector/intrinsics.js';
import { selectLaneStore } from './vector/lanes.js';
import { selectVector } from './vector/operations.js';

const VA_LIST_SIZE = 32;
// The operands of `brk` by which debuggers and handlers know clang's traps.
const TRAP = 1;
const BREAKPOINT = 0xf000;
const FIRST_CODED_TRAP = 0x5500;

/** Hands each step of the legal form to the file for its subject. */
export class Aarch64Selector implements Selector {
  private readonly entry: Entry;

  constructor(private readonly selection: Selection) {
    const { reservedRegisters } = selection.ssa.header;
    if (reservedRegisters !== undefined) checkReservations(selection, reservedRegisters);
    this.entry = new Entry(selection);
    reserveOutgoing(selection, planSignature);
  }

  selectEntry(): void {
    this.entry.select();
  }

  selectTailCall(call: StepId): boolean {
    return selectTailCall(this.selection, call);
  }

  selectConstant(value: ValueId, constant: SsaOperand): void {
    defineConstant(this.selection, value, constant);
  }

  selectInstruction(step: StepId): void {
    const { selection } = this;
    const { ssa, code } = selection;
    const op = ssa.opOf(step);
    switch (op) {
      case Op.Load:
        return isOrdered(ssa, step) ? selectOrderedLoad(selection, step) : selectLoad(selection, step);
      case Op.Store:
        if (isOrdered(ssa, step)) return selectOrderedStore(selection, step);
        return selectLaneStore(selection, step) ? undefined : selectStore(selection, step);
      case Op.Vector:
        return selectVector(selection, step);
      case Op.TargetIntrinsic:
        return selectTargetIntrinsic(selection, step);
      case Op.Address:
        return selectAddress(selection, step);
      case Op.Call:
      case Op.Invoke:
        return selectCall(selection, step);
      case Op.Select:
        return selectChain(selection, step) ? undefined : selectSelect(selection, step);
      case Op.Compare: {
        const result = selection.valueOf(ssa.result(step));
        return void code.emit(rows.CSET(W, emitCompare(selection, step)), result);
      }
      case Op.Intrinsic:
        return this.selectIntrinsic(step);
      case Op.Reserve:
        return selectReserve(selection, step);
      case Op.Alloca:
        return selectAlloca(selection, step);
      case Op.AtomicUpdate:
        return selectAtomicUpdate(selection, step);
      case Op.CompareExchange:
        return selectCompareExchange(selection, step);
      case Op.ReadRegister:
        return selectReadRegister(selection, step);
      case Op.WriteRegister:
        return selectWriteRegister(selection, step);
      case Op.Fence:
        return void code.emit(ssa.orderingOf(step) === 'acquire' ? rows.DMB_LOADS : rows.DMB);
      default:
        if (!isBinary(op)) selectConversion(selection, op, step);
        else if (!selectChain(selection, step)) this.selectBinary(op, step);
    }
  }

  private selectBinary(op: Op, step: StepId): void {
    const { selection } = this;
    const { ssa } = selection;
    const view = viewOf(ssa.typeOf(ssa.result(step)));
    const result = selection.valueOf(ssa.result(step));
    if (op === Op.Add || op === Op.Sub) selectSum(selection, op, view, result);
    else if (op === Op.Mul) selectProduct(selection, view, result);
    else if (op === Op.And || op === Op.Or || op === Op.Xor) selectLogical(selection, op, view, result);
    else if (op === Op.Shl || op === Op.Lshr || op === Op.Ashr) selectShift(selection, op, view, result);
    else selectPlainBinary(selection, op, view, result);
  }

  selectTerminator(step: StepId): void {
    const { selection } = this;
    const { ssa, code } = selection;
    const op = ssa.opOf(step);
    if (op === Op.Branch) selectBranch(selection, ssa.conditionOf(step));
    else if (op === Op.Return) selectReturn(selection, step);
    else if (op === Op.Switch) selectJumpTable(selection, ssa.inputOf(step));
    else if (op === Op.IndirectJump) code.emit(rows.BR, valueFor(selection, ssa.addressOf(step)));
    // After a call that doesn't return, there is nothing to guard.
    else if (ssa.previous(step) !== NONE && ssa.opOf(ssa.previous(step)) === Op.Call) code.begin('unreachable');
    else code.emit(rows.BRK, immediate(TRAP));
  }

  private selectIntrinsic(step: StepId): void {
    const { selection } = this;
    const { ssa, code, frame } = selection;
    const name = ssa.intrinsicOf(step);
    const inputs = ssa.argumentsOf(step);
    const result = ssa.result(step);
    switch (name) {
      case 'memcpy':
      case 'memmove':
      case 'va_copy': {
        const size = name === 'va_copy' ? VA_LIST_SIZE : Number(ssa.unsignedOf(inputs[2]));
        const to = memoryForRun(selection, inputs[0]);
        return copyBytes(selection, to, memoryForRun(selection, inputs[1]), size, name === 'memmove');
      }
      case 'memset': {
        const size = Number(ssa.unsignedOf(inputs[2]));
        return fillBytes(selection, memoryForRun(selection, inputs[0]), ssa.unsignedOf(inputs[1]) ?? 0n, size);
      }
      case 'load_pair': {
        const halves = ssa.resultsOf(step).map((half) => selection.valueOf(half));
        return void code.emit(rows.LDP(X), ...halves, pointedAt(selection, inputs[0]));
      }
      case 'store_pair':
        return selectStorePair(selection, inputs);
      case 'compare_exchange_pair':
        return selectCompareExchangePair(selection, step);
      case 'get_rounding':
        return selectGetRounding(selection, result);
      case 'set_rounding':
        return selectSetRounding(selection, inputs[0]);
      case 'save_registers':
        return selectSaveRegisters(selection);
      case 'va_start':
        return this.entry.selectVaStart(inputs[0]);
      case 'stack_save':
        return void code.emit(rows.MOV(X), selection.valueOf(result), SP);
      case 'stack_restore':
        frame.needsFramePointer = frame.movesStackPointer = true;
        return void code.emit(rows.MOV(X), SP, valueFor(selection, inputs[0]));
      case 'frame_address':
        frame.noteCall();
        return void code.emit(rows.MOV(X), selection.valueOf(result), X29);
      case 'return_address':
        return selectReturnAddress(selection, selection.valueOf(result));
      case 'canary_set':
        return selectCanarySet(selection, inputs[0] as LocalId);
      case 'canary_check':
        return selectCanaryCheck(selection, selection.valueOf(result), inputs[0] as LocalId);
      case 'prefetch': {
        const [writes, locality] = [inputs[1], inputs[2]].map((input) => ssa.numberOf(input) ?? 0);
        return void code.emit(rows.PRFM(writes & 1, locality & 3), pointedAt(selection, inputs[0]));
      }
      case 'spin_hint':
        return void code.emit(rows.YIELD);
      case 'thread_local_address':
        return selectThreadLocalAddress(selection, result, inputs[0]);
      case 'trap':
      case 'debug_trap':
        return void code.emit(rows.BRK, immediate(name === 'trap' ? TRAP : BREAKPOINT));
      case 'coded_trap':
        return void code.emit(rows.BRK, immediate(FIRST_CODED_TRAP + Number(ssa.unsignedOf(inputs[0]) ?? 0n)));
      case 'barrier':
        return;
      default:
        return selectArithmeticIntrinsic(selection, name, step);
    }
  }
}
