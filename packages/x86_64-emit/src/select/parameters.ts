/** The receiving side of the System V ABI: named parameters, and the `va_list` for the others. */
import { type FrameObjectId, NONE } from '@placement/contracts';
import { integer, type Intrinsic } from '@placement/ir';
import { type ArgumentPlan, planArguments, Incoming } from '@placement/lowering';
import { type Code, displaced, memoryInFrame, type OperandNames } from '../code.js';
import { ARGUMENTS, REGISTERS } from '../machine.js';
import { LEA, MOV } from '../operations.js';
import { memoryAt } from './addresses.js';
import { emitCopy } from './block-memory.js';
import { type Context, define, perform, sequence } from './forms.js';
import { emitLoad, emitStore } from './memory.js';

const FLOAT_SAVES_START = ARGUMENTS.integer.length * 8;
const SAVE_AREA_SIZE = FLOAT_SAVES_START + ARGUMENTS.float.length * 16;
const VA_LIST = { integerOffset: 0, floatOffset: 4, overflowArea: 8, saveArea: 16, size: 24 } as const;

export class Parameters {
  private readonly plan: ArgumentPlan;
  private readonly incoming: Incoming<Code>;
  /** Where the entry stores the argument registers, once a `va_start` has asked for that. */
  private saveArea: FrameObjectId = NONE;

  constructor(private readonly context: Context) {
    this.plan = planArguments(context.definition.signature.parameters, ARGUMENTS);
    this.incoming = new Incoming(context, this.plan);
  }

  selectEntry(): void {
    const { context } = this;
    context.code.emit(sequence('parameters', (names) => this.saveRegisters(names)));
    for (const { parameter, object, isAddress } of this.incoming.define()) {
      const value = context.valueOf(parameter);
      if (isAddress) define(context, LEA[8], value, memoryInFrame(object));
      else emitLoad(context, context.typeOf(parameter), value, memoryInFrame(object));
    }
  }

  /** Part of the entry instruction, so that no edit has touched the registers yet. `al` counts the float ones. */
  private saveRegisters(names: OperandNames): string[] {
    if (this.saveArea === NONE) return [];
    const save = (mnemonic: string, register: number, offset: number): string =>
      `${mnemonic} %${REGISTERS[register]},${names.argument(memoryInFrame(this.saveArea, offset), 0)}`;
    const integers = ARGUMENTS.integer.map((register, index) => save('movq', register, index * 8));
    const floats = ARGUMENTS.float.map((register, index) => save('movaps', register, FLOAT_SAVES_START + index * 16));
    return [
      ...integers.slice(this.plan.integerCount),
      'testb %al,%al',
      'je 1f',
      ...floats.slice(this.plan.floatCount),
      '1:',
    ];
  }

  selectVaStart({ arguments: [pointer] }: Intrinsic): void {
    const { context, plan } = this;
    if (this.saveArea === NONE) this.saveArea = context.frame.addLocal(SAVE_AREA_SIZE, 16);
    const list = memoryAt(context, pointer);
    const storeAddress = (object: FrameObjectId, field: number): void => {
      const address = define(context, LEA[8], context.temporary('ptr'), memoryInFrame(object));
      perform(context, MOV[8], address, displaced(list, field));
    };
    emitStore(context, integer('i32', plan.integerCount * 8), displaced(list, VA_LIST.integerOffset));
    emitStore(context, integer('i32', FLOAT_SAVES_START + plan.floatCount * 16), displaced(list, VA_LIST.floatOffset));
    storeAddress(context.frame.addIncoming(plan.stackSize, 0), VA_LIST.overflowArea);
    storeAddress(this.saveArea, VA_LIST.saveArea);
  }
}

export function selectVaCopy(context: Context, { arguments: [to, from] }: Intrinsic): void {
  emitCopy(context, memoryAt(context, to), memoryAt(context, from), VA_LIST.size);
}
