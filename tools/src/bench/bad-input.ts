/** Whether the compiler stays calm: on damaged files, and on files past its limits. */
import { fuzz, INPUTS_FOR_A_FORMAT } from '../fuzz/campaign.js';
import { FORMATS } from '../fuzz/formats.js';
import { PAST_LIMITS, secondsToRefuse } from '../fuzz/past-limits.js';
import { announce } from './compilers.js';
import { decimal, markdownTable, whole } from './table.js';

function damageTable(): string {
  const rows = Object.entries(FORMATS).map(([name, format]) => {
    announce(`the parser of ${name}`);
    const { accepted, refused, faults } = fuzz(format, 1, INPUTS_FOR_A_FORMAT);
    return [name, ...[accepted, refused, faults.length].map(whole)];
  });
  const table = markdownTable(['format', 'accepted', 'refused', 'crashes and hangs'], rows);
  return `Damaged files, as \`npm run fuzz\` makes them\n\n${table}`;
}

function limitsTable(): string {
  announce('the limits');
  const rows = PAST_LIMITS.map((excess) => [excess[0], decimal(secondsToRefuse(excess))]);
  return `Wall seconds to refuse a file past a limit, within 1 GB\n\n${markdownTable(['file', 'seconds'], rows)}`;
}

export function badInputTables(): string[] {
  return [damageTable(), limitsTable()];
}
