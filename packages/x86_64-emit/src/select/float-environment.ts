/** The exception flags and the rounding mode. The x87 and SSE units each have a mode, and C keeps the two alike. */
import { Constraint } from '@placement/contracts';
import { immediate, memoryInFrame, register } from '@placement/machine-ir';
import type { CodeWriter, Selection } from '@placement/select';
import { ADD, AND, FLOAT_SIGNALLING_COMPARE, IMUL_IMMEDIATE, MOV, OR, SHR, SSE_CONTROL } from '../opcodes/table.js';
import { X87_CONTROL, ZERO_EXTEND } from '../opcodes/table.js';
import { FCOMIP } from '../opcodes/x87.js';
import { RAX, RCX } from '../registers.js';
import { registerOf } from './constants.js';
import { type Intrinsic, widthOf } from './forms.js';
import { emitX87Compare } from './x87.js';

// Tables of four two-bit entries. The processor counts nearest, down, up, zero; C counts zero, nearest, up, down.
const TO_C = 0b00_10_11_01;
const FROM_C = 0b01_10_00_11;
/** Where each unit's control word has the mode. */
const X87_BIT = 10;
const SSE_BIT = 13;
const [EAX, ECX] = [register(RAX), register(RCX)];

/** Puts the entry for the two lowest bits of `ecx` in `eax`. */
function lookUp(code: CodeWriter, table: number): void {
  code.line(AND.inRegister(4), ECX, ECX, immediate(3)).line(ADD.inRegister(4), ECX, ECX, ECX);
  code.line(MOV(4), EAX, immediate(table)).line(SHR(4), EAX, EAX, ECX).line(AND.inRegister(4), EAX, EAX, immediate(3));
}

export function selectRaiseUnordered(selection: Selection, { inputs }: Intrinsic): void {
  if (selection.ssa.typeOf(inputs[0]) === 'f80') return emitX87Compare(selection, FCOMIP, inputs[0], inputs[1]);
  const values = inputs.map((input) => registerOf(selection, input));
  selection.code.emit(FLOAT_SIGNALLING_COMPARE(widthOf(selection, inputs[0])), ...values);
}

export function selectGetRounding(selection: Selection, { name, results: [result] }: Intrinsic): void {
  const control = memoryInFrame(selection.frame.addLocal(2, 2));
  const code = selection.code.begin(name).def(selection.valueOf(result), Constraint.Fixed, RAX).clobber(RCX);
  code.line(X87_CONTROL.store, control).line(ZERO_EXTEND(2), ECX, control).line(SHR(4), ECX, ECX, immediate(X87_BIT));
  lookUp(code, TO_C);
}

export function selectSetRounding(selection: Selection, { name, inputs: [input] }: Intrinsic): void {
  const mode = registerOf(selection, input);
  const control = memoryInFrame(selection.frame.addLocal(4, 4));
  const code = selection.code.begin(name).use(mode, Constraint.Fixed, RCX).clobber(RAX).clobber(RCX);
  lookUp(code, FROM_C);
  for (const unit of [X87_CONTROL, SSE_CONTROL]) {
    const bit = unit === X87_CONTROL ? X87_BIT : SSE_BIT;
    code.line(unit.store, control).line(AND.inMemory(4), immediate(~(3 << bit)), control);
    code.line(IMUL_IMMEDIATE(4), ECX, EAX, immediate(1 << bit)).line(OR.inMemory(4), ECX, control);
    code.line(unit.load, control);
  }
}
