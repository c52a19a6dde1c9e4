import { Constraint, type FrameObjectId, NONE } from '@placement/contracts';
import { bytesOf, type LocalId } from '@placement/ir';
import { type ArgumentPlan, stackBytesOf } from './arguments.js';
import type { Selection } from './selection.js';

/** A parameter that an instruction after the entry's must define: as the object's address, or as its contents. */
export interface Fetch {
  readonly parameter: LocalId;
  readonly object: FrameObjectId;
  readonly isAddress: boolean;
}

/** Receives a function's named parameters. Make it before selection starts, so that stack copies can be addressed. */
export class Incoming {
  constructor(
    private readonly selection: Selection,
    readonly plan: ArgumentPlan,
  ) {
    const { signature, parameters } = selection.ssa;
    signature.parameters.forEach(({ passing }, index) => {
      if (passing.kind !== 'stackCopy') return;
      selection.bindIncomingCopy(parameters[index], plan.places[index].offset, passing.size);
    });
  }

  /** Adds a def of each needed parameter to the instruction in hand, and gives those for which that won't do. */
  define(): Fetch[] {
    const { selection } = this;
    const fetches: Fetch[] = [];
    selection.ssa.parameters.forEach((parameter, index) => {
      if (!selection.isNeeded(parameter)) return;
      const value = selection.valueOf(parameter);
      const { register, offset } = this.plan.places[index];
      const copy = selection.frameObjectOf(parameter);
      if (register !== NONE) {
        selection.code.def(value, Constraint.Fixed, register);
      } else if (copy !== NONE) {
        fetches.push({ parameter, object: copy, isAddress: true });
      } else if (this.isPacked(index) || this.isPacked(index + 1)) {
        // Its word holds another parameter too, and so can't serve as its slot.
        const object = selection.frame.addIncoming(offset, bytesOf(selection.ssa.typeOf(parameter)));
        fetches.push({ parameter, object, isAddress: false });
      } else {
        selection.values.homeIn(
          value,
          selection.frame.addIncoming(offset, stackBytesOf(selection.ssa.typeOf(parameter))),
        );
        selection.code.def(value, Constraint.Stack);
      }
    });
    return fetches;
  }

  private isPacked(index: number): boolean {
    return index < this.plan.places.length && this.plan.places[index].offset % 8 !== 0;
  }
}
