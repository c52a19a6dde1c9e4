import type { Findings, FunctionHomes, FunctionStatistics } from '@placement/compiler';

const STATISTICS_VERSION = 1;

/** A function that LLVM's allocator has taken in place of ours. */
export interface LeftFunction {
  readonly name: string;
  readonly cause: string;
}

/** What `--stats` and `--homes` show, gathered over a command's files. */
export class Report {
  private readonly phases: Record<string, number> = {};
  private readonly compilations: Findings[] = [];
  private leftToLlvm: readonly LeftFunction[] | undefined;

  /** Milliseconds of CPU time, which other work on the machine doesn't stretch. */
  readonly clock = (): number => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  };

  timed<Result>(phase: string, action: () => Result): Result {
    const start = this.clock();
    const result = action();
    this.addTime(phase, this.clock() - start);
    return result;
  }

  add({ statistics, homes }: Findings): void {
    for (const [phase, time] of Object.entries(statistics.phases)) this.addTime(phase, time);
    this.compilations.push({ statistics, homes });
  }

  addViaLlvm(functions: readonly FunctionStatistics[], leftToLlvm: readonly LeftFunction[]): void {
    this.compilations.push({ statistics: { phases: {}, functions } });
    this.leftToLlvm = [...(this.leftToLlvm ?? []), ...leftToLlvm];
  }

  /** Gives a function to call as each phase ends. */
  stopwatch(): (phase: string) => void {
    let start = this.clock();
    return (phase) => {
      const now = this.clock();
      this.addTime(phase, now - start);
      start = now;
    };
  }

  statisticsJson(): string {
    const functions: FunctionStatistics[] = this.compilations.flatMap(({ statistics }) => statistics.functions);
    const { phases, leftToLlvm } = this;
    return `${JSON.stringify({ version: STATISTICS_VERSION, phases, functions, leftToLlvm }, undefined, 2)}\n`;
  }

  homesTable(): string {
    return this.compilations.flatMap(({ homes }) => homes?.map(tableOf) ?? []).join('\n');
  }

  private addTime(phase: string, time: number): void {
    this.phases[phase] = Math.round(((this.phases[phase] ?? 0) + time) * 1000) / 1000;
  }
}

function tableOf({ name, values }: FunctionHomes): string {
  const rows = values.map((value) => [`%${printable(value.name)}`, value.homes.join(', ')]);
  const width = rows.reduce((widest, [label]) => Math.max(widest, label.length), 0);
  const lines = rows.map(([label, homes]) => `  ${label.padEnd(width)}  ${homes}\n`);
  return `@${printable(name)}\n${lines.join('') || '  (no named values)\n'}`;
}

/** A name must not move the terminal's cursor. */
export function printable(name: string): string {
  return /[\p{C}\s]/u.test(name) ? JSON.stringify(name) : name;
}
