import type { Highs, ModelData } from 'highs';

export type Variable = number;
export type Term = readonly [variable: Variable, coefficient: number];

export interface Outcome {
  /** By variable, in the best solution that was found. */
  readonly values?: Float64Array;
  /** `optimal`, `interrupted`, or another of the names that HiGHS has for how a search ends. */
  readonly status: string;
  /** No solution costs less. */
  readonly bound: number;
}

interface Row {
  readonly terms: readonly Term[];
  readonly least: number;
  readonly most: number;
}

/**
 * Minimises a sum over variables that are not negative. The binary ones are the choices. Each other one measures an
 * excess: it stands last, with a coefficient of -1, in the constraints that push it up, and those come before its uses.
 */
export class IntegerProgram {
  /** By variable. */
  readonly costs: number[] = [];
  /** By variable: the greatest value of an integer, or `Infinity` for a real. */
  private readonly limits: number[] = [];
  private readonly rows: Row[] = [];

  binary(cost: number): Variable {
    return this.variable(cost, 1);
  }

  integer(cost: number, most: number): Variable {
    return this.variable(cost, most);
  }

  real(cost: number): Variable {
    return this.variable(cost, Infinity);
  }

  /** A variable may stand only once in a constraint. */
  atMost(terms: readonly Term[], most: number): void {
    this.rows.push({ terms, least: -Infinity, most });
  }

  exactly(terms: readonly Term[], sum: number): void {
    this.rows.push({ terms, least: sum, most: sum });
  }

  /** By variable: the cheapest solution in which these binary variables are 1, and no others. */
  complete(chosen: readonly Variable[]): number[] {
    const values = this.costs.map(() => 0);
    for (const variable of chosen) values[variable] = 1;
    for (const { terms, most } of this.rows) {
      const excess = terms.reduce((sum, [variable, coefficient]) => sum + values[variable] * coefficient, -most);
      if (excess > 0) values[terms[terms.length - 1][0]] += excess;
    }
    return values;
  }

  /** Minimises `objective`, which is by variable, from a first solution. */
  solve(highs: Highs, objective: readonly number[], start: readonly number[], isOutOfTime: () => boolean): Outcome {
    const { callbackType, modelStatus, solutionStatus } = highs.constants;
    return highs.withModel(this.modelData(objective), (model) => {
      model.options.set({ output_flag: false, mip_rel_gap: 0, mip_heuristic_run_feasibility_jump: false });
      model.setSolution({ indices: [...start.keys()], values: start });
      // The solver's own limit reads the wall clock, by which a busy computer would prove less.
      const result = model.run({
        [callbackType.mipInterrupt](event) {
          if (isOutOfTime()) event.interrupt();
        },
      });
      const hasSolution = model.info.get('primal_solution_status') === solutionStatus.feasible;
      return {
        values: hasSolution ? model.getSolution().colValue : undefined,
        status: Object.entries(modelStatus).find(([, code]) => code === result.modelStatus)?.[0] ?? 'unknown',
        bound: Math.max(0, Number(model.info.get('mip_dual_bound'))),
      };
    });
  }

  private variable(cost: number, limit: number): Variable {
    this.limits.push(limit);
    return this.costs.push(cost) - 1;
  }

  private modelData(objective: readonly number[]): ModelData {
    const { limits, rows } = this;
    const size = { numCols: limits.length, numRows: rows.length };
    const starts = [0];
    for (const { terms } of rows) starts.push(starts[starts.length - 1] + terms.length);
    const terms = rows.flatMap((row) => row.terms);
    return {
      ...size,
      colCost: objective,
      colLower: limits.map(() => 0),
      colUpper: limits,
      integrality: Int32Array.from(limits, (limit) => Number(limit < Infinity)),
      rowLower: rows.map(({ least }) => least),
      rowUpper: rows.map(({ most }) => most),
      matrix: {
        ...size,
        format: 'csr',
        starts,
        indices: terms.map(([variable]) => variable),
        values: terms.map(([, coefficient]) => coefficient),
      },
    };
  }
}
