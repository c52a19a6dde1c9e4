import type { ValueId } from '@placement/contracts';
import type { Call, Constant, Instruction, Intrinsic, Jump, Operand, Terminator } from '@placement/ir';
import { isFloat } from '@placement/ir';
import type { Selector } from '@placement/lowering';
import { def, memoryAt, use } from '../code.js';
import { memoryForRun, selectAddress } from './addresses.js';
import { selectArithmeticIntrinsic } from './arithmetic-intrinsics.js';
import { selectBinary } from './arithmetic.js';
import { selectAtomicUpdate, selectCompareExchange, selectCompareExchangePair, selectFence } from './atomics.js';
import { copyBytes, fillBytes } from './block-memory.js';
import { selectCall, selectReturn, selectTailCall } from './calls.js';
import { selectBranch, selectSelect } from './choices.js';
import { emitCompare, selectChain } from './conditions.js';
import { selectConvert, selectCopy } from './conversions.js';
import { Entry } from './entry.js';
import { selectGetRounding, selectSetRounding } from './float-environment.js';
import { selectLoad, selectStore } from './memory.js';
import { selectAlloca, selectReserve, selectSaveRegisters } from './stack.js';
import { selectThreadLocalAddress } from './thread-local.js';
import { defineConstant, defineLabel, pointerTo, register, unsignedOf } from './values.js';
import type { Writer } from './writer.js';

const VA_LIST_SIZE = 32;
// The operands of `brk` by which debuggers and handlers know clang's traps.
const BREAKPOINT = 0xf000;
const FIRST_CODED_TRAP = 0x5500;

/** Hands each instruction of the legal form to the file for its subject. */
export class Aarch64Selector implements Selector {
  private readonly entry: Entry;

  constructor(private readonly writer: Writer) {
    this.entry = new Entry(writer);
  }

  selectEntry(): void {
    this.entry.select();
  }

  selectTailCall(call: Call): boolean {
    return selectTailCall(this.writer, call);
  }

  selectConstant(value: ValueId, constant: Constant): void {
    defineConstant(this.writer, value, constant);
  }

  selectInstruction(instruction: Instruction): void {
    const { writer } = this;
    switch (instruction.kind) {
      case 'load':
        return selectLoad(writer, instruction);
      case 'store':
        return selectStore(writer, instruction);
      case 'address':
        return selectAddress(writer, instruction);
      case 'call':
        return selectCall(writer, instruction);
      case 'binary':
        if (!selectChain(writer, instruction)) selectBinary(writer, instruction);
        return;
      case 'convert':
        return selectConvert(writer, instruction);
      case 'select':
        if (!selectChain(writer, instruction)) selectSelect(writer, instruction);
        return;
      case 'compare':
        return writer.emit('cset', writer.result(instruction.result), emitCompare(writer, instruction));
      case 'copy':
        return selectCopy(writer, instruction.result, instruction.value);
      case 'intrinsic':
        return this.selectIntrinsic(instruction);
      case 'reserve':
        return selectReserve(writer, instruction);
      case 'alloca':
        return selectAlloca(writer, instruction);
      case 'atomicUpdate':
        return selectAtomicUpdate(writer, instruction);
      case 'compareExchange':
        return selectCompareExchange(writer, instruction);
      case 'fence':
        return selectFence(writer, instruction);
    }
  }

  selectTerminator(terminator: Exclude<Terminator, Jump>): void {
    const { writer } = this;
    switch (terminator.kind) {
      case 'branch':
        return selectBranch(writer, terminator.condition);
      case 'return':
        return selectReturn(writer, terminator);
      case 'switch':
        return selectJumpTable(writer, terminator.value);
      case 'indirectJump':
        return writer.emit('br', register(writer, terminator.address));
      case 'unreachable':
        return selectUnreachable(writer);
    }
  }

  private selectIntrinsic(intrinsic: Intrinsic): void {
    const { writer } = this;
    const { name, results, arguments: inputs } = intrinsic;
    switch (name) {
      case 'memcpy':
      case 'memmove':
      case 'va_copy': {
        const size = name === 'va_copy' ? VA_LIST_SIZE : Number(unsignedOf(inputs[2]));
        return copyBytes(
          writer,
          memoryForRun(writer, inputs[0]),
          memoryForRun(writer, inputs[1]),
          size,
          name === 'memmove',
        );
      }
      case 'memset': {
        const size = Number(unsignedOf(inputs[2]));
        return fillBytes(writer, memoryForRun(writer, inputs[0]), unsignedOf(inputs[1]) ?? 0n, size);
      }
      case 'load_pair':
        return writer.emit('ldp', writer.result(results[0]), writer.result(results[1]), pointerTo(writer, inputs[0]));
      case 'store_pair':
        return writer.emit(
          'stp',
          register(writer, inputs[1]),
          register(writer, inputs[2]),
          pointerTo(writer, inputs[0]),
        );
      case 'compare_exchange_pair':
        return selectCompareExchangePair(writer, intrinsic);
      case 'raise_unordered':
        return writer.emit('fcmpe', register(writer, inputs[0]), register(writer, inputs[1]));
      case 'get_rounding':
        return selectGetRounding(writer, intrinsic);
      case 'set_rounding':
        return selectSetRounding(writer, intrinsic);
      case 'save_registers':
        return selectSaveRegisters(writer);
      case 'va_start':
        return this.entry.selectVaStart(inputs[0]);
      case 'stack_save':
        return writer.emit('mov', writer.result(results[0]), 'sp');
      case 'stack_restore':
        writer.frame.needsFramePointer = true;
        return writer.emit('mov', 'sp', register(writer, inputs[0]));
      case 'frame_address':
        writer.frame.noteCall();
        return writer.emit('mov', writer.result(results[0]), 'x29');
      case 'return_address':
        writer.frame.noteCall();
        return writer.emit('ldr', writer.result(results[0]), '[x29, #8]');
      case 'thread_local_address':
        return selectThreadLocalAddress(writer, results[0], inputs[0]);
      case 'trap':
        return writer.emit('brk', '#1');
      case 'coded_trap':
        return writer.emit('brk', `#${FIRST_CODED_TRAP + Number(unsignedOf(inputs[0]) ?? 0n)}`);
      case 'debug_trap':
        return writer.emit('brk', `#${BREAKPOINT}`);
      case 'barrier':
        return;
      case 'opaque':
        return writer.emit(
          isFloat(writer.typeOf(inputs[0])) ? 'fmov' : 'mov',
          writer.result(results[0]),
          register(writer, inputs[0]),
        );
      default:
        return selectArithmeticIntrinsic(writer, intrinsic);
    }
  }
}

/** After a call that doesn't return, there is nothing to guard. */
function selectUnreachable(writer: Writer): void {
  if (writer.previousInstruction()?.kind === 'call') writer.sequence([], [], 'unreachable');
  else writer.emit('brk', '#1');
}

/** Each entry is its target's distance from the table, so the table needs no relocation when it is loaded. */
function selectJumpTable(writer: Writer, index: Operand): void {
  const label = writer.addJumpTable();
  const table = use(
    writer.sharedConstant(label, 'ptr', (value) => defineLabel(writer, value, label)),
    'x',
  );
  const memory = { ...memoryAt(table, 0), index: register(writer, index), modifier: 'lsl #2' };
  const distance = writer.temporary('i64');
  writer.access('ldrs', def(distance, 'x'), memory, 4);
  writer.emit('br', writer.compute('x', 'add', table, use(distance, 'x')));
}
