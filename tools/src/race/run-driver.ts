/** Runs the program that links regalloc2, and reads its answer. `protocol.md` has the format. */
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Failure, run } from '../system/commands.js';
import { editCost } from './edit-cost.js';

const DRIVER_NAME = 'race';
const SUMMARY = /^Ion: .* instr, ([\d.]+) ms .*; with checker ([\d.]+) ms .*; checker rejects (\d+)/m;
const FIGURES_A_ROW = 10;

export interface IonRun {
  readonly uncheckedMilliseconds: number;
  readonly checkedMilliseconds: number;
  /** By the index of each function that Ion allocated: the cost of its edits. */
  readonly costs: ReadonlyMap<number, number>;
}

/** `given` is the program, or a folder that holds it. */
export function findDriver(given: string): string {
  const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  const driver = [given, join(given, DRIVER_NAME)].find(isFile);
  if (driver !== undefined) return resolve(driver);
  throw new Failure(
    `${given} is no built driver, nor a folder with one named \`${DRIVER_NAME}\`; see docs/figures/benchmark.md`,
  );
}

export function runDriver(driver: string, exported: string, rounds: number): IonRun {
  const output = run([driver, exported, String(rounds)]);
  const summary = SUMMARY.exec(output);
  if (summary === null) throw new Failure(`${driver} printed no summary of Ion:\n${output}`);
  const [uncheckedMilliseconds, checkedMilliseconds, rejected] = summary.slice(1).map(Number);
  if (rejected > 0) throw new Failure(`regalloc2's checker rejects ${rejected} of Ion's results:\n${output}`);

  const file = `${exported}.Ion.rows`;
  const lines = readFileSync(file, 'utf8').split('\n');
  const costs = lines.filter(Boolean).map((line, index): [number, number] => {
    const row = line.split(' ').map(Number);
    if (row.length !== FIGURES_A_ROW || !row.every(Number.isFinite)) {
      throw new Failure(`${file}:${index + 1}: expected ${FIGURES_A_ROW} numbers`);
    }
    return [row[0], editCost(row.slice(5, 9), row[9])];
  });
  if (costs.length === 0) throw new Failure(`Ion allocated no function:\n${output}`);
  return { uncheckedMilliseconds, checkedMilliseconds, costs: new Map(costs) };
}
