import { type InstructionId, InstructionTrait } from '@placement/contracts';
import type { RewriteInput } from './input.js';
import { Needs } from './needs.js';
import type { Occupancy } from './occupancy.js';
import type { SpareRegisters } from './spare-registers.js';
import { StagingSearch } from './staging-search.js';
import { unsatisfiable } from './unsatisfiable.js';
import type { Whereabouts } from './whereabouts.js';

/** Settles which way round an instruction's inputs go, and where each operand is. */
export class LocationChooser {
  readonly needs: Needs;
  private readonly search: StagingSearch;

  constructor(
    private readonly input: RewriteInput,
    whereabouts: Whereabouts,
    occupancy: Occupancy,
    spares: SpareRegisters,
  ) {
    this.needs = new Needs(input, whereabouts);
    this.search = new StagingSearch(input, this.needs, occupancy, spares);
  }

  /** Sets `chosen` in each need, and gives whether the inputs are swapped. Throws where no locations will do. */
  choose(instruction: InstructionId): boolean {
    const swapped = this.tryChoosing(instruction, undefined);
    if (swapped === undefined) throw unsatisfiable(this.input, instruction, this.needs.list.slice(0, this.needs.count));
    return swapped;
  }

  /** The same with needs that `narrow` has tightened, but it gives nothing where no locations will do. */
  tryChoosing(instruction: InstructionId, narrow: ((needs: Needs) => void) | undefined): boolean | undefined {
    const swapped = this.needs.gainsBySwapping(instruction);
    if (this.trySolving(instruction, swapped, narrow)) return swapped;
    const commutes = this.input.problem.instructionIs(instruction, InstructionTrait.Commutes);
    return commutes && this.trySolving(instruction, !swapped, narrow) ? !swapped : undefined;
  }

  private trySolving(instruction: InstructionId, swapped: boolean, narrow?: (needs: Needs) => void): boolean {
    this.needs.gather(instruction, swapped);
    narrow?.(this.needs);
    return this.search.solve(instruction);
  }
}
