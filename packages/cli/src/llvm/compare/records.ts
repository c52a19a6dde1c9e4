/** A comparison through LLVM, for programs: JSON and CSV. */
import { stringify } from 'csv-stringify/sync';
import { KINDS } from '../counting/tally.js';
import { type FileFindings, type Measure, standingsOf } from './findings.js';

const JSON_VERSION = 1;

export function jsonViaLlvm(
  setting: object,
  contestants: readonly string[],
  all: readonly FileFindings[],
  measures: readonly Measure[],
): string {
  const gather = (listOf: (findings: FileFindings) => readonly object[]) =>
    all.flatMap((findings) => listOf(findings).map((each) => ({ file: findings.file, ...each })));
  const record = {
    version: JSON_VERSION,
    via: 'llvm',
    ...setting,
    standings: Object.fromEntries(measures.map((measure) => [measure, standingsOf(contestants, all, measure)])),
    leftToLlvm: gather(({ leftToLlvm }) => leftToLlvm),
    failures: gather(({ failures }) => failures),
    fallbacks: gather(({ fallbacks }) => fallbacks),
    runs: gather(({ run }) => (run === undefined ? [] : [run])),
    functions: gather(({ functions }) => functions),
  };
  return `${JSON.stringify(record, undefined, 2)}\n`;
}

export function csvViaLlvm(
  contestants: readonly string[],
  all: readonly FileFindings[],
  measures: readonly Measure[],
): string {
  const headings = measures.flatMap((measure) => KINDS.map((kind) => `${measure}.${kind}`));
  const rows = all.flatMap(({ file, functions }) =>
    functions.flatMap(({ name, results }) =>
      results.map((figures, which) => [
        ...[file, name, contestants[which]],
        ...measures.flatMap((measure) => KINDS.map((kind) => figures[measure]?.[kind])),
      ]),
    ),
  );
  return stringify([['file', 'function', 'allocator', ...headings], ...rows], { escape_formulas: true });
}
