/**
 * Stands between `allocate` and a plug-in. The plug-in works on a copy of its input, and only a copy of the columns
 * that it returns goes on. So neither a stray write nor an overridden accessor can change what is verified and scored,
 * and it doesn't matter which copy of `contracts` made the answer.
 */
import {
  AllocationError,
  type Allocator,
  type AllocatorInput,
  ContractError,
  type FieldKinds,
  Fields,
  Placement,
} from '@placement/contracts';
import { type SplitMethod, validateAllocator, validateCuts, validatePlacement } from '@placement/contracts';
import { validateWeights, type Weigher, type WeigherInput, Weights } from '@placement/contracts';
import { alteredColumn, Copier, copyColumns } from './private-copy.js';

/** An allocator, and the phases that replace the usual ones around it. */
export interface Strategy {
  readonly allocator: Allocator;
  readonly weights?: Weigher;
  readonly split?: SplitMethod;
}

export const STRATEGY_KINDS: FieldKinds<Strategy> = { allocator: 'object', weights: 'function', split: 'object' };
/** A contestant is a strategy too, whose name changes nothing here. */
const STRATEGY = new Fields<Strategy & { name?: string }>({ ...STRATEGY_KINDS, name: 'string' }, ['allocator']);

/**
 * Wraps a strategy that isn't trusted. A plug-in that throws, alters its input or returns nonsense then gives an
 * `AllocationError` that names it.
 */
export function guard(strategy: Strategy): Strategy {
  STRATEGY.check('strategy', strategy);
  const { allocator, weights, split } = strategy;
  const copier = new Copier();
  return {
    allocator: guardAllocator(allocator, copier),
    weights: weights && guardWeigher(weights, copier),
    split: split && guardSplitMethod(split, copier),
  };
}

function guardAllocator(allocator: Allocator, copier: Copier): Allocator {
  validateAllocator(allocator);
  const { name, leavesScratch, wantsSsa } = allocator;
  const place = (input: AllocatorInput): Placement => {
    const call = new Call(`the allocator \`${name}\``, input);
    const answer = call.run(copier.forAllocator(input), (copy) => allocator.place(copy));
    const placement = new Placement(call.columnsOf('a Placement', answer));
    call.check(() => validatePlacement(input.machine, input.problem, placement));
    return placement;
  };
  return { name, leavesScratch, wantsSsa, place };
}

function guardWeigher(weigh: Weigher, copier: Copier): Weigher {
  return (input) => {
    const call = new Call(`the weigher \`${weigh.name}\``, input);
    const weights = new Weights(call.columnsOf('Weights', call.run(copier.forWeigher(input), weigh)));
    call.check(() => validateWeights(input.problem, weights));
    return weights;
  };
}

function guardSplitMethod(method: SplitMethod, copier: Copier): SplitMethod {
  const { name } = method;
  const cut: SplitMethod['cut'] = (input) => {
    const call = new Call(`the split method \`${name}\``, input);
    const place: typeof input.place = (cuts) => new Placement(copyColumns(input.place(cuts).columns));
    const cuts = call.run(copier.forAllocator(input), (copy) => method.cut({ ...copy, place }));
    call.check(() => validateCuts(input.problem, cuts));
    return cuts.map(({ value, from, to, piece }) => ({ value, from, to, piece }));
  };
  return { name, cut };
}

/** One call of one plug-in. */
class Call {
  constructor(
    private readonly plugIn: string,
    private readonly input: WeigherInput,
  ) {}

  run<Input extends WeigherInput, Answer>(copy: Input, action: (input: Input) => Answer): Answer {
    let answer: Answer;
    try {
      answer = action({ ...copy });
    } catch (error) {
      // Another plug-in's, which a split method has called, already names its culprit.
      throw error instanceof AllocationError ? error : this.fault(`threw ${describeThrown(error)}`);
    }
    if (answer instanceof Promise) {
      answer.catch(() => undefined);
      throw this.fault('returned a promise, but it must answer at once');
    }
    const altered = alteredColumn(this.input, copy);
    if (altered !== undefined) throw this.fault(`altered its input, in \`${altered}\`; work on a copy`);
    return answer;
  }

  columnsOf<Columns extends object>(expected: string, answer: { readonly columns: Columns } | undefined): Columns {
    const columns = answer?.columns;
    if (typeof columns === 'object' && columns !== null) return copyColumns(columns);
    const found = typeof answer === 'object' && answer !== null ? `an object (${answer.constructor?.name})` : answer;
    throw this.fault(`returned ${String(found)}, but it must return ${expected}`);
  }

  check(validate: () => void): void {
    try {
      validate();
    } catch (error) {
      throw error instanceof ContractError ? this.fault(`returned an answer with ${error.message}`) : error;
    }
  }

  private fault(what: string): AllocationError {
    return new AllocationError('rejected', this.input.problem, undefined, `${this.plugIn} ${what}`);
  }
}

/** The message, and the place that threw it. */
function describeThrown(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const frame = /^\s+(at .*:\d+:\d+\)?)$/m.exec(error.stack ?? '')?.[1];
  return frame === undefined ? String(error) : `${String(error)}, ${frame}`;
}
