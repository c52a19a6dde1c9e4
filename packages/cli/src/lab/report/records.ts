/** A comparison for programs: JSON and CSV. In a sweep, each row starts with the point that it is `at`. */
import { stringify } from 'csv-stringify/sync';
import type { Results } from './results.js';

const JSON_VERSION = 1;
const TOTAL_COLUMNS = ['file', 'allocator', 'measure', 'value', 'least', 'most', 'deviation', 'samples'];

export function resultsJson({ setting, axis, outcomes }: Results): string {
  const points = outcomes.map(({ at, totals, record }) => ({ at, totals, ...record }));
  const findings = axis === undefined ? points[0] : { sweep: axis, points };
  return `${JSON.stringify({ version: JSON_VERSION, ...setting, ...findings }, undefined, 2)}\n`;
}

export function functionsCsv(results: Results): string {
  return csvOf(results, 'rows', results.outcomes[0].columns);
}

export function totalsCsv(results: Results): string {
  return csvOf(results, 'totals', TOTAL_COLUMNS);
}

function csvOf({ axis, outcomes }: Results, list: 'rows' | 'totals', keys: readonly string[]): string {
  const rows = outcomes.flatMap((outcome) => outcome[list].map((row) => ({ at: outcome.at, ...row })));
  const columns = [...(axis === undefined ? [] : [{ key: 'at', header: axis }]), ...keys.map((key) => ({ key }))];
  return stringify(rows, { header: true, columns, escape_formulas: true, cast: { boolean: String } });
}
