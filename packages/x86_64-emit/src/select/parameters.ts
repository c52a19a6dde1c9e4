/** The receiving side of the System V ABI: named parameters, and the `va_list` for the others. */
import { type FrameObjectId, NONE } from '@placement/contracts';
import type { Signature } from '@placement/ir';
import { type Argument, displaced, immediate, memoryAtRegister, memoryInFrame, register } from '@placement/machine-ir';
import { Incoming, type Selection } from '@placement/select';
import { ARGUMENTS, planParameters } from '../conventions.js';
import { entryScratchOf, reservedBy } from '../machine.js';
import { ALIGNED_VECTOR_MOV, AND, END_OF_SKIP, LEA, MOV, SKIP_IF_ZERO, TEST } from '../opcodes/table.js';
import { RAX, REGISTERS } from '../registers.js';
import { memoryAt } from './addresses.js';
import { emitCopy } from './block-memory.js';
import { type Intrinsic } from './forms.js';
import { emitLoad, emitStore } from './memory.js';

const FLOAT_SAVES_START = ARGUMENTS.integer.length * 8;
const SAVE_AREA_SIZE = FLOAT_SAVES_START + ARGUMENTS.float.length * 16;
const SAVE_AREA_ALIGN = 16;
const VA_LIST = { integerOffset: 0, floatOffset: 4, overflowArea: 8, saveArea: 16, size: 24 } as const;

/** For a signature that names its convention, on either side of the call. */
export function checkConvention(selection: Selection, signature: Signature): void {
  const { convention, variadic, parameters } = signature;
  // LLVM passes the address of a struct here, and makes no copy.
  if (convention === 'preserve_none' && (variadic || parameters.some(({ passing }) => passing.kind === 'stackCopy'))) {
    const what = variadic ? 'variadic arguments' : 'a struct on the stack';
    throw selection.refusal(`\`preserve_none\` can't pass ${what}: pass a pointer`);
  }
  const { places } = planParameters(signature);
  const taken = reservedBy(selection.ssa.header).find((id) => places.some((place) => place.register === id));
  if (taken === undefined) return;
  throw selection.refusal(`an argument can't travel in \`${REGISTERS[taken]}\`, which is reserved`);
}

export class Parameters {
  private readonly incoming: Incoming;
  /** Where the entry stores the argument registers, once a `va_start` has asked for that. */
  private saveArea: FrameObjectId = NONE;

  constructor(private readonly selection: Selection) {
    const { signature } = selection.ssa;
    this.incoming = new Incoming(selection, planParameters(signature));
    if (signature.convention !== undefined) checkConvention(selection, signature);
  }

  selectEntry(): void {
    const { selection } = this;
    selection.code.begin('parameters');
    if (this.saveArea !== NONE) this.saveRegisters();
    for (const { parameter, object, isAddress } of this.incoming.define()) {
      if (isAddress) selection.code.emit(LEA(8), selection.valueOf(parameter), memoryInFrame(object));
      else emitLoad(selection, parameter, memoryInFrame(object));
    }
  }

  /** Part of the entry instruction, so that no edit has touched the registers yet. `al` counts the float ones. */
  private saveRegisters(): void {
    const { code } = this.selection;
    const { integerCount, floatCount } = this.incoming.plan;
    const { integer, float } = ARGUMENTS;
    const area = this.alignedSaveArea();
    for (let index = integerCount; index < integer.length; index++) {
      code.line(MOV(8), displaced(area, index * 8), register(integer[index]));
    }
    code.line(TEST(1), register(RAX), register(RAX)).line(SKIP_IF_ZERO);
    for (let index = floatCount; index < float.length; index++) {
      code.line(ALIGNED_VECTOR_MOV, displaced(area, FLOAT_SAVES_START + index * 16), register(float[index]));
    }
    code.line(END_OF_SKIP);
  }

  /** How much larger the save area is, so that its address can be rounded in a frame that is less aligned than it. */
  private get slack(): number {
    return SAVE_AREA_ALIGN - this.selection.frame.baseAlign;
  }

  private alignedSaveArea(): Argument {
    const { ssa, code } = this.selection;
    if (this.slack === 0) return memoryInFrame(this.saveArea);
    const scratch = entryScratchOf(ssa.header, ssa.signature);
    code.clobber(scratch).line(LEA(8), register(scratch), memoryInFrame(this.saveArea, this.slack));
    code.line(AND.inRegister(8), register(scratch), register(scratch), immediate(-SAVE_AREA_ALIGN));
    return memoryAtRegister(scratch);
  }

  selectVaStart({ inputs: [pointer] }: Intrinsic): void {
    const { selection } = this;
    const { ssa, code, frame } = selection;
    const { integerCount, floatCount, stackSize } = this.incoming.plan;
    if (this.saveArea === NONE) this.saveArea = frame.addLocal(SAVE_AREA_SIZE + this.slack, frame.baseAlign);
    const list = memoryAt(selection, pointer);
    emitStore(selection, ssa.integer('i32', integerCount * 8), displaced(list, VA_LIST.integerOffset));
    emitStore(selection, ssa.integer('i32', FLOAT_SAVES_START + floatCount * 16), displaced(list, VA_LIST.floatOffset));
    const overflow = selection.compute(LEA(8), memoryInFrame(frame.addIncoming(stackSize, 0)));
    code.emit(MOV(8), displaced(list, VA_LIST.overflowArea), overflow);
    let area = selection.compute(LEA(8), memoryInFrame(this.saveArea, this.slack));
    if (this.slack > 0) area = selection.compute(AND.inRegister(8), area, immediate(-SAVE_AREA_ALIGN));
    code.emit(MOV(8), displaced(list, VA_LIST.saveArea), area);
  }
}

export function selectVaCopy(selection: Selection, { inputs: [to, from] }: Intrinsic): void {
  const size = selection.ssa.signature.convention === 'win64' ? 8 : VA_LIST.size;
  emitCopy(selection, memoryAt(selection, to), memoryAt(selection, from), size);
}
