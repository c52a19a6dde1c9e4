/** Columns are mutable, so code that we don't trust gets copies, and we keep copies of what it returns. */
import { type AllocatorInput, Hints, Liveness, Machine, type Masks, Problem, Weights } from '@placement/contracts';
import type { WeigherInput } from '@placement/contracts';
import { noteMachine } from '@placement/interference/internal';

type Column = Int32Array | Float64Array | readonly unknown[];

function isColumn(field: unknown): field is Column {
  return field instanceof Int32Array || field instanceof Float64Array || Array.isArray(field);
}

export function copyColumns<Columns extends object>(columns: Columns): Columns {
  const fields = Object.entries(columns).map(([name, field]) => [name, isColumn(field) ? field.slice() : field]);
  return Object.fromEntries(fields);
}

export class Copier {
  /** A Machine is slow to make and serves many functions, so its one copy is frozen. */
  private readonly machines = new WeakMap<Machine, Machine>();

  forWeigher({ machine, problem, liveness }: WeigherInput): WeigherInput {
    const frozen = this.machines.get(machine) ?? freezeDeeply(new Machine(machine.data));
    this.machines.set(machine, frozen);
    const copy = new Problem(copyColumns(problem.columns));
    // These are made on first use. The original has them by now, so the plug-in's time should not include them.
    void [copy.flow, copy.occurrences];
    const copiedLiveness = new Liveness(copyColumns(liveness.columns));
    noteMachine(copiedLiveness, frozen);
    return { machine: frozen, problem: copy, liveness: copiedLiveness };
  }

  forAllocator(input: AllocatorInput): AllocatorInput {
    const weights = new Weights(copyColumns(input.weights.columns));
    const usual = input.usualWeights;
    return {
      ...input,
      ...this.forWeigher(input),
      weights,
      usualWeights: usual === input.weights ? weights : usual && new Weights(copyColumns(usual.columns)),
      hints: new Hints(copyColumns(input.hints.columns)),
      masks: facadeOf(input.masks),
    };
  }
}

/** The masks' own fields lead to the original Problem. */
function facadeOf(masks: Masks): Masks {
  return {
    of: (value) => masks.of(value),
    over: (value, from, to) => masks.over(value, from, to),
    poolOf: (value) => masks.poolOf(value),
    crossesCall: (value) => masks.crossesCall(value),
  };
}

function freezeDeeply<Data>(data: Data): Data {
  if (typeof data === 'object' && data !== null) Object.values(Object.freeze(data)).forEach(freezeDeeply);
  return data;
}

/** The first column that differs between an input and its copy, as `problem.columns.operandValue`. */
export function alteredColumn(original: Partial<AllocatorInput>, copy: Partial<AllocatorInput>): string | undefined {
  for (const part of ['problem', 'liveness', 'weights', 'usualWeights', 'hints'] as const) {
    const after = new Map<string, unknown>(Object.entries(copy[part]?.columns ?? {}));
    for (const [name, before] of Object.entries(original[part]?.columns ?? {})) {
      if (!areEqual(before, after.get(name))) return `${part}.columns.${name}`;
    }
  }
  return undefined;
}

function areEqual(first: unknown, second: unknown): boolean {
  if (!isColumn(first) || !isColumn(second)) return first === second;
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return first.length === second.length;
}
