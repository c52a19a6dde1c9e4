import type { Configuration } from './configurations.js';
import { commandToRepeat, type Job } from './plan.js';
import type { Verdict } from './suite.js';

export type Totals = Record<Verdict['kind'], number>;

const COMMONEST_CAUSES = 15;
const PROGRESS_MILLISECONDS = { terminal: 200, log: 20_000 };

/** The message's first line without its places, names and numbers, so that faults of one kind count together. */
function causeOf(message: string): string {
  return message
    .split('\n', 1)[0]
    .replace(/\S+:\d+:\d+: /g, '')
    .replace(/[%@][\w.]+/g, '_')
    .replace(/\b\d+\b/g, 'N')
    .slice(0, 110);
}

function describeTotals({ passed, failed, outside }: Totals): string {
  return `${passed} passed, ${failed} failed${outside > 0 ? `, ${outside} outside the set` : ''}`;
}

/** Prints each failure as it comes, progress in between, and a summary at the end. */
export class Report {
  readonly totals: Totals = { passed: 0, failed: 0, outside: 0 };
  private readonly bySuite = new Map<string, Totals>();
  private readonly causes = new Map<string, { count: number; example: string }>();
  private readonly outsidePrograms = new Set<string>();
  private remembered = 0;
  private lastProgress = Date.now();

  constructor(private readonly planned: number) {}

  record(job: Job, configuration: Configuration, verdict: Verdict, checksObject: boolean): void {
    const suite = this.bySuite.get(job.suite) ?? { passed: 0, failed: 0, outside: 0 };
    this.bySuite.set(job.suite, suite);
    suite[verdict.kind]++;
    this.totals[verdict.kind]++;
    if (verdict.kind === 'passed' && verdict.remembered) this.remembered++;
    if (verdict.kind === 'outside') this.outsidePrograms.add(`${job.program} (${job.variant}, ${job.target})`);
    if (verdict.kind === 'failed')
      this.recordFailure(commandToRepeat(job, configuration, checksObject), verdict.message);
    this.showProgress(job.suite);
  }

  summarise(): void {
    this.clearProgress();
    if (this.totals.failed > 1) {
      console.log('\nCommonest causes:');
      const causes = [...this.causes].sort(([, a], [, b]) => b.count - a.count).slice(0, COMMONEST_CAUSES);
      for (const [cause, { count, example }] of causes)
        console.log(`${`${count}`.padStart(6)}  ${cause}\n        ${example}`);
    }
    console.log();
    for (const [suite, totals] of this.bySuite) console.log(`${suite.padEnd(12)}${describeTotals(totals)}`);
    if (this.outsidePrograms.size > 0) {
      console.log(`Outside the set, since LLVM 19 fails them too: ${[...this.outsidePrograms].sort().join(', ')}`);
    }
    if (this.remembered > 0) {
      console.log(
        `${this.remembered} gave assembly that had passed before, and were not run again; --fresh runs them.`,
      );
    }
  }

  private recordFailure(command: string, message: string): void {
    this.clearProgress();
    console.log(`FAILED  ${command}\n${message.replace(/^/gm, '    ')}`);
    const cause = causeOf(message);
    const { count, example } = this.causes.get(cause) ?? { count: 0, example: command };
    this.causes.set(cause, { count: count + 1, example });
  }

  private showProgress(suite: string): void {
    const { isTTY } = process.stderr;
    if (Date.now() - this.lastProgress < PROGRESS_MILLISECONDS[isTTY ? 'terminal' : 'log']) return;
    this.lastProgress = Date.now();
    const { passed, failed, outside } = this.totals;
    this.clearProgress();
    process.stderr.write(
      `[${passed + failed + outside}/${this.planned}] ${suite}, ${failed} failed${isTTY ? '' : '\n'}`,
    );
  }

  private clearProgress(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
