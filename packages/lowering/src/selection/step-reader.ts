import { NONE } from '@placement/contracts';
import { INTRINSICS, type Instruction, type LocalId, type Operand, type Phi, type Terminator } from '@placement/ir';

export enum Effect {
  /** It only computes its result, and may do so anywhere. */
  None,
  /** A plain load. */
  ReadsMemory,
  /** It stays where it is, but may go if its results are unused. */
  Pinned,
  /** It must run, and a plain load that stands before it must also run before it. */
  OrdersLoads,
}

const EMPTY: readonly never[] = [];

/**
 * Says what one step after another reads, defines and does. Telling the kinds apart is the dear part of a walk over a
 * function, so this does it once for each step, with no callback and no garbage.
 */
export class StepReader {
  /** The first `useCount` are the step's operands that are locals. */
  readonly uses: LocalId[] = [];
  useCount = 0;
  /** `NONE` for a step that has a list of results, or none. */
  result: LocalId = NONE;
  results: readonly LocalId[] = EMPTY;
  /** The local that it loads from, stores to, or takes as the base of an address, or `NONE`. */
  pointer: LocalId = NONE;
  effect = Effect.None;

  read(step: Instruction | Phi | Terminator): void {
    let pointer: Operand | undefined;
    let first: Operand | undefined;
    let second: Operand | undefined;
    let third: Operand | undefined;
    let rest: readonly Operand[] = EMPTY;
    let result: LocalId = NONE;
    let results: readonly LocalId[] = EMPTY;
    let effect = Effect.OrdersLoads;
    switch (step.kind) {
      case 'address':
        ({ result, base: pointer, index: first } = step);
        effect = Effect.None;
        break;
      case 'load':
        ({ result, address: pointer } = step);
        if (step.access === 'plain') effect = Effect.ReadsMemory;
        break;
      case 'compare':
      case 'binary':
        ({ result, left: first, right: second } = step);
        effect = Effect.None;
        break;
      case 'branch':
        first = step.condition;
        break;
      case 'jump':
        break;
      case 'store':
        ({ address: pointer, value: first } = step);
        break;
      case 'call':
        ({ results, callee: first, arguments: rest } = step);
        break;
      case 'phi':
        ({ result, values: rest } = step);
        effect = Effect.Pinned;
        break;
      case 'convert':
        ({ result, value: first } = step);
        effect = Effect.None;
        break;
      case 'select':
        ({ result, condition: first, whenTrue: second, whenFalse: third } = step);
        effect = Effect.None;
        break;
      case 'return':
        rest = step.values;
        break;
      case 'intrinsic':
        ({ results, arguments: rest } = step);
        if (INTRINSICS[step.name].pure) effect = Effect.Pinned;
        break;
      case 'reserve':
        result = step.result;
        effect = Effect.Pinned;
        break;
      case 'copy':
        ({ result, value: first } = step);
        effect = Effect.Pinned;
        break;
      case 'alloca':
        ({ result, size: first } = step);
        effect = Effect.Pinned;
        break;
      case 'switch':
        first = step.value;
        break;
      case 'indirectJump':
        first = step.address;
        break;
      case 'atomicUpdate':
        ({ result, address: first, value: second } = step);
        break;
      case 'compareExchange':
        ({ result, address: first, expected: second, replacement: third } = step);
        break;
      case 'fence':
      case 'unreachable':
        break;
    }
    const { uses } = this;
    let count = 0;
    if (typeof pointer === 'number') uses[count++] = pointer;
    this.pointer = count === 1 ? uses[0] : NONE;
    if (typeof first === 'number') uses[count++] = first;
    if (typeof second === 'number') uses[count++] = second;
    if (typeof third === 'number') uses[count++] = third;
    for (let index = 0; index < rest.length; index++) {
      const operand = rest[index];
      if (typeof operand === 'number') uses[count++] = operand;
    }
    this.useCount = count;
    this.result = result;
    this.results = results;
    this.effect = effect;
  }
}
