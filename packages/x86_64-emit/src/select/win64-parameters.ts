/** The receiving side of Microsoft's convention. Its `va_list` is a pointer that walks over the words of the stack. */
import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { isWideFloat, type LocalId } from '@placement/ir';
import { type Argument, displaced, memoryAtValue, memoryInFrame, register } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { planParameters, WIN64_ARGUMENTS, WIN64_HOME_SIZE } from '../conventions.js';
import { LEA, MOV } from '../opcodes/table.js';
import { memoryAt } from './addresses.js';
import type { Intrinsic } from './forms.js';
import { emitLoad } from './memory.js';

export class Win64Parameters {
  /** The word of the first unnamed argument, once a `va_start` has asked for it. */
  private unnamed: Argument | undefined = undefined;

  constructor(private readonly selection: Selection) {}

  selectEntry(): void {
    const { selection, unnamed } = this;
    const { ssa, code, frame } = selection;
    const { places } = planParameters(ssa.signature);
    code.begin('parameters');
    if (unnamed !== undefined) {
      const rest = WIN64_ARGUMENTS.integer.slice(places.length);
      rest.forEach((id, index) => code.line(MOV(8), displaced(unnamed, 8 * index), register(id)));
    }
    const needed = ssa.parameters.flatMap((parameter, index) =>
      selection.isNeeded(parameter) ? [{ parameter, place: places[index], word: this.wordOf(parameter) }] : [],
    );
    for (const { place, word } of needed) if (place.register !== NONE) code.def(word, Constraint.Fixed, place.register);
    for (const { parameter, place, word } of needed) {
      const onStack = place.register === NONE ? memoryInFrame(frame.addIncoming(place.offset, 8)) : undefined;
      if (isWideFloat(ssa.typeOf(parameter))) {
        if (onStack !== undefined) code.emit(MOV(8), word, onStack);
        emitLoad(selection, parameter, memoryAtValue(word));
      } else if (onStack !== undefined) emitLoad(selection, parameter, onStack);
    }
  }

  /** What the caller passes: the parameter, or the address of a wide one. */
  private wordOf(parameter: LocalId): ValueId {
    const { selection } = this;
    return isWideFloat(selection.ssa.typeOf(parameter)) ? selection.temporary('ptr') : selection.valueOf(parameter);
  }

  selectVaStart({ inputs: [list] }: Intrinsic): void {
    const { selection } = this;
    const start = 8 * selection.ssa.parameters.length;
    this.unnamed ??= memoryInFrame(selection.frame.addIncoming(start, Math.max(WIN64_HOME_SIZE - start, 0)));
    selection.code.emit(MOV(8), memoryAt(selection, list), selection.compute(LEA(8), this.unnamed));
  }
}
