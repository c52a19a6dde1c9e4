import { type Allocation, type Machine, NONE } from '@placement/contracts';
import { FrameLayout } from '@placement/finalise';
import { type FunctionHeader, ModuleError, type Source } from '@placement/ir';
import type { VariableTracker } from '@placement/lowering';
import type { Line } from '@placement/machine-ir';
import type { SelectedCode } from '@placement/select';

/** A selected function with its verified Allocation and the layout of its frame: what a `Finisher` works from. */
export class AllocatedFunction {
  readonly layout: FrameLayout;

  /** @internal */
  constructor(
    readonly header: FunctionHeader,
    readonly selected: SelectedCode,
    readonly machine: Machine,
    readonly allocation: Allocation,
    private readonly source: Source | undefined,
    private readonly tracker: VariableTracker | undefined,
  ) {
    this.layout = new FrameLayout(selected, allocation);
  }

  /** An error at the step that the line was selected for, or else at the function's header. */
  refusal(reason: string, line?: Line): ModuleError {
    const anchor = line === undefined || line.origin === NONE ? NONE : this.selected.anchors[line.origin];
    const position = anchor === NONE ? this.header.position : (this.tracker?.positionOf(anchor) ?? anchor);
    return new ModuleError(this.source, position, reason);
  }
}
