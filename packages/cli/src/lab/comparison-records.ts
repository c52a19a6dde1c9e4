/** A comparison for programs: JSON and CSV. */
import type { Comparison, Summary } from '@placement/lab';
import { stringify } from 'csv-stringify/sync';
import { inputNamed, isForClang } from '../build/input.js';
import { plugInFiles } from '../plug-ins/plug-in-files.js';
import { clang, runTool } from '../system/tools.js';
import { version } from '../version.js';
import type { CompareRequest } from './compare-request.js';
import type { Entrant } from './contestants.js';
import type { Executions } from './count-executed.js';
import type { Distances } from './optimum.js';
import { hashOf } from './read-suite.js';

const JSON_VERSION = 1;

export interface Findings {
  readonly comparison: Comparison;
  readonly summary: Summary;
  readonly executions: readonly Executions[];
  readonly optimum?: Distances;
}

/** What it takes to repeat a run. Take it before the run, during which a file may be edited. */
export function describeSetting(
  request: CompareRequest,
  inputs: readonly { readonly file: string; readonly target: string | undefined }[],
  entrants: readonly Pick<Entrant, 'name' | 'names'>[],
  llcVersion?: string,
): object {
  const {
    registers = null,
    repeat,
    seed,
    execute = false,
    maxValues,
    spilling,
    I = [],
    D = [],
    ignoreAttribute,
  } = request;
  const usesClang = inputs.some(({ file }) => isForClang(inputNamed(file)));
  const clangVersion = usesClang
    ? runTool(clang(), ['--version'], { stdio: 'pipe' }).toString().split('\n')[0]
    : undefined;
  return {
    versions: { placement: version(), node: process.version, clang: clangVersion, llc: llcVersion },
    host: `${process.platform}-${process.arch}`,
    options: {
      registers,
      repeat,
      seed,
      execute,
      maxValues,
      spilling,
      includes: I,
      defines: D,
      ignoreAttributes: ignoreAttribute,
      ...(request.via && { keepGoing: request.keepGoing ?? false, exceptions: request.exceptions }),
    },
    inputs: inputs.map(({ file, target }) => ({ file, sha256: hashOf(file), target })),
    contestants: entrants.map((entrant) => ({
      name: entrant.name,
      ...entrant.names,
      plugIns: plugInFiles(entrant.names).map((file) => ({ file, sha256: hashOf(file) })),
    })),
  };
}

export function failuresOf({ comparison, executions }: Findings) {
  return [...comparison.functions, ...executions].flatMap((row, index) =>
    row.results.flatMap((result, which) => {
      if (!('failure' in result)) return [];
      const name = 'name' in row ? row.name : null;
      return { index, which, file: row.file, name, contestant: comparison.contestants[which], message: result.failure };
    }),
  );
}

export function comparisonJson(setting: object, findings: Findings): string {
  const { comparison, summary, executions, optimum } = findings;
  const { contestants, functions } = comparison;
  const failures = failuresOf(findings).map(({ file, name, contestant, message }) => ({
    file,
    name,
    contestant,
    message,
  }));
  const fallbacks = functions.flatMap(({ file, name, results }) =>
    results.flatMap((result, which) =>
      'fallbacks' in result
        ? result.fallbacks.map((reason) => ({ file, name, contestant: contestants[which], reason }))
        : [],
    ),
  );
  const record = { version: JSON_VERSION, ...setting, ...summary, failures, fallbacks, executions, optimum, functions };
  return `${JSON.stringify(record, undefined, 2)}\n`;
}

export function comparisonCsv({ comparison: { contestants, functions }, summary }: Findings): string {
  const rows = functions.flatMap(({ file, name, instructions, results }) =>
    results.map((result, which) => ({
      file,
      function: name,
      instructions,
      allocator: contestants[which],
      ...result,
      fallbacks: 'fallbacks' in result ? result.fallbacks.join('; ') : '',
    })),
  );
  const measures = Object.keys(summary.standings[0].geometricMean);
  const columns = ['file', 'function', 'instructions', 'allocator', ...measures, 'fallbacks', 'failure'];
  return stringify(rows, { header: true, columns, escape_formulas: true });
}
