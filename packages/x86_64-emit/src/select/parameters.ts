/** The receiving side of the System V ABI: named parameters, and the `va_list` for the others. */
import { type FrameObjectId, NONE } from '@placement/contracts';
import { displaced, memoryInFrame, register } from '@placement/machine-ir';
import { Incoming, planArguments, type Selection } from '@placement/select';
import { ARGUMENTS, RAX } from '../machine.js';
import { ALIGNED_VECTOR_MOV, END_OF_SKIP, LEA, MOV, SKIP_IF_ZERO, TEST } from '../opcodes.js';
import { memoryAt } from './addresses.js';
import { emitCopy } from './block-memory.js';
import { type Intrinsic } from './forms.js';
import { emitLoad, emitStore } from './memory.js';

const FLOAT_SAVES_START = ARGUMENTS.integer.length * 8;
const SAVE_AREA_SIZE = FLOAT_SAVES_START + ARGUMENTS.float.length * 16;
const VA_LIST = { integerOffset: 0, floatOffset: 4, overflowArea: 8, saveArea: 16, size: 24 } as const;

export class Parameters {
  private readonly incoming: Incoming;
  /** Where the entry stores the argument registers, once a `va_start` has asked for that. */
  private saveArea: FrameObjectId = NONE;

  constructor(private readonly selection: Selection) {
    this.incoming = new Incoming(selection, planArguments(selection.ssa.signature.parameters, ARGUMENTS));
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
    for (let index = integerCount; index < integer.length; index++) {
      code.line(MOV(8), memoryInFrame(this.saveArea, index * 8), register(integer[index]));
    }
    code.line(TEST(1), register(RAX), register(RAX)).line(SKIP_IF_ZERO);
    for (let index = floatCount; index < float.length; index++) {
      code.line(
        ALIGNED_VECTOR_MOV,
        memoryInFrame(this.saveArea, FLOAT_SAVES_START + index * 16),
        register(float[index]),
      );
    }
    code.line(END_OF_SKIP);
  }

  selectVaStart({ inputs: [pointer] }: Intrinsic): void {
    const { selection } = this;
    const { ssa, code, frame } = selection;
    const { integerCount, floatCount, stackSize } = this.incoming.plan;
    if (this.saveArea === NONE) this.saveArea = frame.addLocal(SAVE_AREA_SIZE, 16);
    const list = memoryAt(selection, pointer);
    const storeAddress = (object: FrameObjectId, field: number): void => {
      code.emit(MOV(8), displaced(list, field), selection.compute(LEA(8), memoryInFrame(object)));
    };
    emitStore(selection, ssa.integer('i32', integerCount * 8), displaced(list, VA_LIST.integerOffset));
    emitStore(selection, ssa.integer('i32', FLOAT_SAVES_START + floatCount * 16), displaced(list, VA_LIST.floatOffset));
    storeAddress(frame.addIncoming(stackSize, 0), VA_LIST.overflowArea);
    storeAddress(this.saveArea, VA_LIST.saveArea);
  }
}

export function selectVaCopy(selection: Selection, { inputs: [to, from] }: Intrinsic): void {
  emitCopy(selection, memoryAt(selection, to), memoryAt(selection, from), VA_LIST.size);
}
