/** Sends each instruction of the legal form to the file that selects it. */
import { Constraint, type ValueId } from '@placement/contracts';
import { type IntrinsicName, isBinary, isConversion, type LocalId, Op, operatorOf } from '@placement/ir';
import type { SsaOperand, StepId } from '@placement/ir';
import type { LoweringOptions } from '@placement/lowering';
import { immediate } from '@placement/machine-ir';
import { reserveOutgoing, type Selection, type Selector } from '@placement/select';
import { planParameters } from '../conventions.js';
import type { Sized } from '../opcodes/forms.js';
import { BREAKPOINT, CODED_TRAP, FLOAT_ADD, FLOAT_DIV, FLOAT_MUL, FLOAT_SUB, OR, SAR, SHL } from '../opcodes/table.js';
import { PAUSE, PREFETCH, SHR, TRAP } from '../opcodes/table.js';
import { memoryAt } from './addresses.js';
import { selectAdd, selectAddress, selectAnd, selectMultiply, selectSubtract } from './arithmetic.js';
import { selectTwoAddress, selectXor } from './arithmetic.js';
import { NATIVE_ATOMICS, selectAtomicUpdate, selectCompareExchange, selectFence } from './atomics.js';
import { selectAbsolute, selectByteSwap, selectLeadingZeros, selectTrailingZeros } from './bits.js';
import { INLINE_BYTES, selectMemcpy, selectMemmove, selectMemset } from './block-memory.js';
import { selectCall, selectTailCall } from './calls.js';
import { selectCanaryCheck, selectCanarySet } from './canary.js';
import { selectCompare } from './comparisons.js';
import { registerOf, selectConstant } from './constants.js';
import { selectTerminator } from './control.js';
import { selectConversion } from './conversions.js';
import { selectDivision, selectWideMultiply } from './division.js';
import { FEATURE_INTRINSICS, FEATURE_SELECTORS } from './features.js';
import { selectGetRounding, selectRaiseUnordered, selectSetRounding } from './float-environment.js';
import { selectFloatBinary, selectFloatUnary, selectSignChange } from './floats.js';
import type { Intrinsic } from './forms.js';
import { emitLoad, selectLoadPair, selectStore, selectStorePair } from './memory.js';
import { checkReserved, selectReadRegister, selectWriteRegister } from './named-registers.js';
import { selectWithOverflow } from './overflow.js';
import { Parameters, selectVaCopy } from './parameters.js';
import { selectSelect } from './selects.js';
import { selectFunnelShift, selectShift } from './shifts.js';
import { selectAlloca, selectReserve, selectReturnAddress, selectSaveRegisters } from './stack.js';
import { selectStackRegister, selectStackRestore } from './stack.js';
import { classifyStruct } from './structs.js';
import { selectThreadLocalAddress } from './thread-local.js';
import { selectTargetIntrinsic, targetIntrinsic } from './vectors/intrinsics/table.js';
import { selectLaneStore } from './vectors/lanes.js';
import { selectsVector, selectVector } from './vectors/selector.js';
import { Win64Parameters } from './win64-parameters.js';

const WORDS = ['i32', 'i64'] as const;

/** What baseline x86-64 has. Lowering builds the rest from it. */
export const LOWERING_OPTIONS: LoweringOptions = {
  optimise: true,
  longDouble: 'f80',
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
    sqrt: ['f32', 'f64', 'f80'],
    lrint: ['f32', 'f64', 'f80'],
    prefetch: ['ptr'],
  },
  featureIntrinsics: FEATURE_INTRINSICS,
  nativeAtomics: NATIVE_ATOMICS,
  nativeUnsignedConversions: false,
  joinsAccesses: true,
  inlineBytes: INLINE_BYTES,
  selectsVector,
  targetIntrinsic,
};

const FLOAT_BINARIES: Readonly<Partial<Record<Op, Sized>>> = {
  [Op.Fadd]: FLOAT_ADD,
  [Op.Fsub]: FLOAT_SUB,
  [Op.Fmul]: FLOAT_MUL,
  [Op.Fdiv]: FLOAT_DIV,
};

const INTRINSICS: Readonly<Partial<Record<IntrinsicName, (selection: Selection, intrinsic: Intrinsic) => void>>> = {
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
  sqrt: selectFloatUnary,
  lrint: selectFloatUnary,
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
  trap: ({ code }) => code.emit(TRAP),
  coded_trap: ({ ssa, code }, { inputs }) => code.emit(CODED_TRAP, immediate((ssa.numberOf(inputs[0]) ?? 0) & 0xff)),
  debug_trap: ({ code }) => code.emit(BREAKPOINT),
  canary_set: selectCanarySet,
  canary_check: selectCanaryCheck,
  spin_hint: ({ code }) => code.emit(PAUSE),
  prefetch: selectPrefetch,
  barrier: () => undefined,
  opaque: selectOpaque,
};

function refuse(selection: Selection, name: string): never {
  throw selection.refusal(`lowering has left \`${name}\`, which x86_64 lacks`);
}

/** The plainest processors have no `prefetchw`, so a write is fetched as a read is. */
function selectPrefetch(selection: Selection, { inputs: [address, , locality] }: Intrinsic): void {
  selection.code.emit(PREFETCH((selection.ssa.numberOf(locality) ?? 0) & 3), memoryAt(selection, address));
}

function selectOpaque(selection: Selection, { name, results: [result], inputs: [input] }: Intrinsic): void {
  const value = registerOf(selection, input);
  selection.code.begin(name).def(selection.valueOf(result), Constraint.Tied, 1).use(value);
}

function selectBinary(selection: Selection, op: Op, result: LocalId, left: SsaOperand, right: SsaOperand): void {
  switch (op) {
    case Op.Add:
      return selectAdd(selection, result, left, right);
    case Op.Sub:
      return selectSubtract(selection, result, left, right);
    case Op.Mul:
      return selectMultiply(selection, result, left, right);
    case Op.And:
      return selectAnd(selection, result, left, right);
    case Op.Or:
      return selectTwoAddress(selection, OR, result, left, right);
    case Op.Xor:
      return selectXor(selection, result, left, right);
    case Op.Sdiv:
    case Op.Udiv:
    case Op.Srem:
    case Op.Urem:
      return selectDivision(selection, op, result, left, right);
    case Op.Shl:
    case Op.Lshr:
    case Op.Ashr:
      return selectShift(selection, op === Op.Shl ? SHL : op === Op.Lshr ? SHR : SAR, result, left, right);
    default:
      return selectFloatBinary(selection, FLOAT_BINARIES[op] ?? refuse(selection, operatorOf(op)), result, left, right);
  }
}

export class X86Selector implements Selector {
  private readonly parameters: Parameters | Win64Parameters;

  constructor(private readonly selection: Selection) {
    const { header, signature } = selection.ssa;
    if (header.reservedRegisters !== undefined) checkReserved(selection, header.reservedRegisters);
    this.parameters = signature.convention === 'win64' ? new Win64Parameters(selection) : new Parameters(selection);
    reserveOutgoing(selection, planParameters);
  }

  selectEntry(): void {
    this.parameters.selectEntry();
  }

  selectTerminator(terminator: StepId): void {
    selectTerminator(this.selection, terminator);
  }

  selectTailCall(call: StepId): boolean {
    return selectTailCall(this.selection, call);
  }

  selectConstant(value: ValueId, constant: SsaOperand): void {
    selectConstant(this.selection, value, constant);
  }

  selectInstruction(step: StepId): void {
    const { selection } = this;
    const { ssa } = selection;
    const op = ssa.opOf(step);
    if (isBinary(op)) return selectBinary(selection, op, ssa.result(step), ssa.leftOf(step), ssa.rightOf(step));
    if (isConversion(op)) return selectConversion(selection, op, ssa.result(step), ssa.inputOf(step));
    switch (op) {
      case Op.Load:
        return emitLoad(selection, ssa.result(step), memoryAt(selection, ssa.addressOf(step)));
      case Op.Store:
        return selectLaneStore(selection, step) ? undefined : selectStore(selection, step);
      case Op.Call:
      case Op.Invoke:
        return selectCall(selection, step);
      case Op.Address:
        return selectAddress(selection, step);
      case Op.Compare:
        return selectCompare(selection, step);
      case Op.Select:
        return selectSelect(selection, step);
      case Op.Copy:
        return selection.alias(ssa.result(step), registerOf(selection, ssa.inputOf(step)));
      case Op.Intrinsic:
        return this.selectIntrinsic({
          name: ssa.intrinsicOf(step),
          results: ssa.resultsOf(step),
          inputs: ssa.argumentsOf(step),
        });
      case Op.Vector:
        return selectVector(selection, step);
      case Op.TargetIntrinsic:
        return selectTargetIntrinsic(selection, step);
      case Op.Reserve:
        return selectReserve(selection, step);
      case Op.Alloca:
        return selectAlloca(selection, step);
      case Op.AtomicUpdate:
        return selectAtomicUpdate(selection, step);
      case Op.CompareExchange:
        return selectCompareExchange(selection, step);
      case Op.Fence:
        return selectFence(selection, step);
      case Op.ReadRegister:
        return selectReadRegister(selection, step);
      case Op.WriteRegister:
        return selectWriteRegister(selection, step);
    }
  }

  private selectIntrinsic(intrinsic: Intrinsic): void {
    if (intrinsic.name === 'va_start') this.parameters.selectVaStart(intrinsic);
    else (INTRINSICS[intrinsic.name] ?? refuse(this.selection, intrinsic.name))(this.selection, intrinsic);
  }
}
