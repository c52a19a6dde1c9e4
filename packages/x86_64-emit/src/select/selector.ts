/** Sends each instruction of the legal form to the file that selects it. */
import { Constraint, type ValueId } from '@placement/contracts';
import type { Binary, Call, Constant, Instruction, Intrinsic, IntrinsicName, Jump, Terminator } from '@placement/ir';
import type { LoweringOptions, Selector } from '@placement/lowering';
import { FLOAT_ADD, FLOAT_DIV, FLOAT_MUL, FLOAT_SUB } from '../operations.js';
import {
  selectAdd,
  selectAddress,
  selectAnd,
  selectMultiply,
  selectOr,
  selectSubtract,
  selectXor,
} from './arithmetic.js';
import { NATIVE_ATOMICS, selectAtomicUpdate, selectCompareExchange, selectFence } from './atomics.js';
import { selectAbsolute, selectByteSwap, selectLeadingZeros, selectTrailingZeros } from './bits.js';
import { INLINE_BYTES, selectMemcpy, selectMemmove, selectMemset } from './block-memory.js';
import { selectCall, selectTailCall } from './calls.js';
import { selectCompare } from './comparisons.js';
import { registerOf, selectConstant } from './constants.js';
import { BREAKPOINT, selectCodedTrap, selectTerminator, TRAP } from './control.js';
import { selectConvert } from './conversions.js';
import { selectDivision, selectWideMultiply } from './division.js';
import { FEATURE_INTRINSICS, FEATURE_SELECTORS } from './features.js';
import { selectGetRounding, selectRaiseUnordered, selectSetRounding } from './float-environment.js';
import { selectFloatBinary, selectRoundToInteger, selectSignChange, selectSquareRoot } from './floats.js';
import { type Context, sequence } from './forms.js';
import { selectLoad, selectLoadPair, selectStore, selectStorePair } from './memory.js';
import { selectWithOverflow } from './overflow.js';
import { Parameters, selectVaCopy } from './parameters.js';
import { selectSelect } from './selects.js';
import { selectFunnelShift, selectShiftLeft, selectShiftRight } from './shifts.js';
import { selectAlloca, selectReserve, selectReturnAddress, selectSaveRegisters } from './stack.js';
import { selectStackRegister, selectStackRestore } from './stack.js';
import { classifyStruct } from './structs.js';
import { selectThreadLocalAddress } from './thread-local.js';

const WORDS = ['i32', 'i64'] as const;

/** What baseline x86-64 has. Lowering builds the rest from it. */
export const LOWERING_OPTIONS: LoweringOptions = {
  optimise: true,
  classifyStruct,
  nativeIntrinsics: {
    ctlz_nonzero: WORDS,
    cttz_nonzero: WORDS,
    bswap: ['i16', ...WORDS],
    abs: WORDS,
    fshl: WORDS,
    fshr: WORDS,
    sadd_overflow: WORDS,
    uadd_overflow: WORDS,
    ssub_overflow: WORDS,
    usub_overflow: WORDS,
    smul_overflow: WORDS,
    umul_overflow: WORDS,
    sqrt: ['f32', 'f64'],
    lrint: ['f32', 'f64'],
  },
  featureIntrinsics: FEATURE_INTRINSICS,
  nativeAtomics: NATIVE_ATOMICS,
  nativeUnsignedConversions: false,
  inlineBytes: INLINE_BYTES,
};

const BINARIES: Readonly<Record<Binary['operator'], (context: Context, binary: Binary) => void>> = {
  add: selectAdd,
  sub: selectSubtract,
  mul: selectMultiply,
  sdiv: selectDivision,
  udiv: selectDivision,
  srem: selectDivision,
  urem: selectDivision,
  and: selectAnd,
  or: selectOr,
  xor: selectXor,
  shl: selectShiftLeft,
  lshr: selectShiftRight,
  ashr: selectShiftRight,
  fadd: (context, binary) => selectFloatBinary(context, FLOAT_ADD, binary),
  fsub: (context, binary) => selectFloatBinary(context, FLOAT_SUB, binary),
  fmul: (context, binary) => selectFloatBinary(context, FLOAT_MUL, binary),
  fdiv: (context, binary) => selectFloatBinary(context, FLOAT_DIV, binary),
  frem: (context) => refuse(context, 'frem'),
};

const INTRINSICS: Readonly<Partial<Record<IntrinsicName, (context: Context, intrinsic: Intrinsic) => void>>> = {
  ...FEATURE_SELECTORS,
  ctlz_nonzero: selectLeadingZeros,
  cttz_nonzero: selectTrailingZeros,
  bswap: selectByteSwap,
  abs: selectAbsolute,
  fshl: selectFunnelShift,
  fshr: selectFunnelShift,
  sadd_overflow: selectWithOverflow,
  uadd_overflow: selectWithOverflow,
  ssub_overflow: selectWithOverflow,
  usub_overflow: selectWithOverflow,
  smul_overflow: selectWithOverflow,
  umul_overflow: selectWithOverflow,
  smul_wide: selectWideMultiply,
  umul_wide: selectWideMultiply,
  fneg: selectSignChange,
  fabs: selectSignChange,
  sqrt: selectSquareRoot,
  lrint: selectRoundToInteger,
  raise_unordered: selectRaiseUnordered,
  get_rounding: selectGetRounding,
  set_rounding: selectSetRounding,
  load_pair: selectLoadPair,
  store_pair: selectStorePair,
  memcpy: selectMemcpy,
  memmove: selectMemmove,
  memset: selectMemset,
  va_copy: selectVaCopy,
  stack_save: selectStackRegister,
  stack_restore: selectStackRestore,
  frame_address: selectStackRegister,
  return_address: selectReturnAddress,
  thread_local_address: selectThreadLocalAddress,
  save_registers: selectSaveRegisters,
  trap: (context) => context.code.emit(TRAP),
  coded_trap: selectCodedTrap,
  debug_trap: (context) => context.code.emit(BREAKPOINT),
  barrier: () => undefined,
  opaque: selectOpaque,
};

function refuse(context: Context, name: string): never {
  throw context.refusal(`lowering has left \`${name}\`, which x86_64 lacks`);
}

function selectOpaque(context: Context, { results: [result], arguments: [input] }: Intrinsic): void {
  const value = registerOf(context, input);
  context.code
    .emit(sequence('opaque', () => []))
    .def(context.valueOf(result), Constraint.Tied, 1)
    .use(value);
}

export class X86Selector implements Selector {
  private readonly parameters: Parameters;

  constructor(private readonly context: Context) {
    this.parameters = new Parameters(context);
  }

  selectEntry(): void {
    this.parameters.selectEntry();
  }

  selectTerminator(terminator: Exclude<Terminator, Jump>): void {
    selectTerminator(this.context, terminator);
  }

  selectTailCall(call: Call): boolean {
    return selectTailCall(this.context, call);
  }

  selectConstant(value: ValueId, constant: Constant): void {
    selectConstant(this.context, value, constant);
  }

  selectInstruction(instruction: Instruction): void {
    const { context } = this;
    switch (instruction.kind) {
      case 'load':
        return selectLoad(context, instruction);
      case 'store':
        return selectStore(context, instruction);
      case 'call':
        return selectCall(context, instruction);
      case 'binary':
        return BINARIES[instruction.operator](context, instruction);
      case 'convert':
        return selectConvert(context, instruction);
      case 'address':
        return selectAddress(context, instruction);
      case 'compare':
        return selectCompare(context, instruction);
      case 'select':
        return selectSelect(context, instruction);
      case 'copy':
        return context.alias(instruction.result, registerOf(context, instruction.value));
      case 'intrinsic':
        if (instruction.name === 'va_start') return this.parameters.selectVaStart(instruction);
        return (INTRINSICS[instruction.name] ?? refuse(context, instruction.name))(context, instruction);
      case 'reserve':
        return selectReserve(context, instruction);
      case 'alloca':
        return selectAlloca(context, instruction);
      case 'atomicUpdate':
        return selectAtomicUpdate(context, instruction);
      case 'compareExchange':
        return selectCompareExchange(context, instruction);
      case 'fence':
        return selectFence(context, instruction);
    }
  }
}
