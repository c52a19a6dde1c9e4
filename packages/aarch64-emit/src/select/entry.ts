/** Parameters, and the registers that a variadic function saves for `va_arg`. */
import { Constraint, type FrameObjectId, type RegisterId } from '@placement/contracts';
import { bytesOf, type SsaOperand } from '@placement/ir';
import { displaced, memoryInFrame } from '@placement/machine-ir';
import { Incoming, type Selection, shapeOf, type ValueShape, VECTOR } from '@placement/select';
import { AAPCS64 } from '../conventions.js';
import { viewOf, viewOfSize, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { memoryForRun } from './addresses.js';
import { planParameters } from './calls.js';
import { emitStore, storeTo } from './memory.js';
import { requireUnreserved } from './named-registers.js';

/** The unnamed argument registers of one class, and where they are kept. */
interface SaveArea {
  readonly registers: readonly RegisterId[];
  readonly shape: ValueShape;
  readonly object: FrameObjectId;
}

export class Entry {
  private readonly incoming: Incoming;
  private saveAreas: readonly SaveArea[] = [];

  constructor(private readonly selection: Selection) {
    this.incoming = new Incoming(selection, planParameters(selection, selection.ssa.signature));
  }

  /** Fills in a `va_list`: three pointers, to the stack arguments and the ends of the save areas, and two offsets. */
  selectVaStart(list: SsaOperand): void {
    const { selection } = this;
    const { plan } = this.incoming;
    if (this.saveAreas.length === 0) {
      this.saveAreas = [
        this.saveArea(AAPCS64.integer.slice(plan.integerCount), shapeOf('i64')),
        this.saveArea(AAPCS64.float.slice(plan.floatCount), VECTOR),
      ];
    }
    const sizes = this.saveAreas.map(({ registers, shape }) => registers.length * shape.size);
    const ends = this.saveAreas.map(({ object }, index) => memoryInFrame(object, sizes[index]));
    const pointers = [memoryInFrame(selection.frame.addIncoming(plan.stackSize, 0)), ...ends];
    const start = memoryForRun(selection, list);
    pointers.forEach((pointer, field) =>
      emitStore(selection.code, X, 8, displaced(start, field * 8), selection.compute(rows.ADDRESS, pointer)),
    );
    sizes.forEach((size, field) =>
      storeTo(selection, displaced(start, 24 + field * 4), selection.ssa.integer('i32', -size)),
    );
  }

  private saveArea(registers: readonly RegisterId[], shape: ValueShape): SaveArea {
    requireUnreserved(this.selection, registers, '`va_start`');
    return { registers, shape, object: this.selection.frame.addLocal(registers.length * shape.size, shape.size) };
  }

  select(): void {
    const { selection } = this;
    const { code, ssa } = selection;
    code.begin('parameters');
    const fetches = this.incoming.define();
    if (this.saveAreas.length > 0) this.saveUnnamed();
    for (const { parameter, object, isAddress } of fetches) {
      const type = ssa.typeOf(parameter);
      const row = isAddress ? rows.ADDRESS : rows.LDR(viewOf(type), bytesOf(type));
      code.emit(row, selection.valueOf(parameter), memoryInFrame(object));
    }
  }

  private saveUnnamed(): void {
    const { selection } = this;
    const unnamed = this.saveAreas.flatMap(({ registers, shape, object }) =>
      registers.map((register, index) => {
        const value = selection.addValue(shape);
        selection.code.def(value, Constraint.Fixed, register);
        return { value, size: shape.size, memory: memoryInFrame(object, index * shape.size) };
      }),
    );
    for (const { value, size, memory } of unnamed) emitStore(selection.code, viewOfSize(size), size, memory, value);
  }
}
