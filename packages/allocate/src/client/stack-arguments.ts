import { newIntegers, newReals, type ProblemColumns, type ValueId } from '@placement/contracts';
import { refuse, requireInteger } from './request-fields.js';

type FrameColumns = Pick<ProblemColumns, 'frameObjectSize' | 'frameObjectAlign'>;

/** The values that arrive on the stack. Each is homed in a frame object, which stands for its bytes there. */
export class StackArguments {
  /** By frame object. */
  readonly offsets: number[] = [];
  private readonly values: ValueId[] = [];

  add(value: ValueId, offset: number): void {
    this.offsets.push(requireInteger('stackArgument', offset));
    this.values.push(value);
  }

  /** Fills in the values' frame objects, and gives the objects' own columns. */
  home({ valueSize, valueFrameObject }: Pick<ProblemColumns, 'valueSize' | 'valueFrameObject'>): FrameColumns {
    const { offsets, values } = this;
    const frameObjectSize = newReals(values.length);
    for (let object = 0; object < values.length; object++) {
      const earlier = valueFrameObject[values[object]];
      if (earlier >= 0) refuse(`one value is the stack argument at ${offsets[earlier]} and at ${offsets[object]}`);
      valueFrameObject[values[object]] = object;
      frameObjectSize[object] = valueSize[values[object]];
    }
    if (values.length > 1) requireApart(offsets, frameObjectSize);
    return { frameObjectSize, frameObjectAlign: newIntegers(values.length).fill(1) };
  }
}

function requireApart(offsets: readonly number[], sizes: Float64Array): void {
  const rising = [...offsets.keys()].sort((a, b) => offsets[a] - offsets[b]);
  for (let index = 1; index < rising.length; index++) {
    const lower = rising[index - 1];
    const next = offsets[rising[index]];
    if (offsets[lower] + sizes[lower] <= next) continue;
    refuse(`the stack argument at ${offsets[lower]} has ${sizes[lower]} bytes, so it overlaps the one at ${next}`);
  }
}
