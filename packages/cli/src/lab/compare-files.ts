/** `placement compare`, by either way. */
import { Failure, wrongUsage } from '../failure.js';
import { isStandardOutput, writeOutput } from '../system/output.js';
import { print, printAside } from '../system/print.js';
import { Progress } from '../system/progress.js';
import { checkOutputs, type CompareRequest } from './compare-request.js';
import { entriesOf } from './contestants.js';
import { functionsCsv, resultsJson, totalsCsv } from './report/records.js';
import { type Results, resultsText } from './report/results.js';
import { planSweep, type Sweep } from './sweep.js';
import type { Named, Way } from './way.js';

export async function compareFiles<Entrant extends Named>(
  files: readonly string[],
  request: CompareRequest,
  way: Way<Entrant>,
): Promise<void> {
  const { json, csv, totals, plot } = request;
  process.env.PLACEMENT_SEED = String(request.seed);
  const entrants: Entrant[] = [];
  for (const entry of entriesOf(request.allocators)) entrants.push(await way.load(entry));
  const sweep = await planSweep(request, entrants);
  const measures = chooseMeasures(request, way, sweep.axis);
  const outputs = checkOutputs(request, files, entrants);

  const results = { ...measureAll([...new Set(files)], way, entrants, sweep), measures };
  (outputs.some(isStandardOutput) ? printAside : print)(resultsText(results));
  if (json !== undefined) writeOutput(json, resultsJson(results));
  if (csv !== undefined) writeOutput(csv, functionsCsv(results));
  if (totals !== undefined) writeOutput(totals, totalsCsv(results));
  if (plot !== undefined) writeOutput(plot, (await import('./report/plot.js')).plotResults(results));
  reportFailures(results);
}

function chooseMeasures(
  { measure, time, plot }: CompareRequest,
  { measures, mainMeasure }: Pick<Way<Named>, 'measures' | 'mainMeasure'>,
  axis: string | undefined,
): string[] {
  if (measure === undefined) return time === undefined ? [mainMeasure] : [mainMeasure, 'runTime'];
  if (axis === undefined && plot === undefined) throw wrongUsage('--measure chooses what a sweep or --plot shows');
  const chosen = [...new Set(measure.flatMap((list) => list.split(',')).map((name) => name.trim()))];
  const unknown = chosen.find((name) => !measures.includes(name));
  if (unknown === undefined) return chosen;
  const hint = '--count adds the executed ones, and --time runTime';
  throw wrongUsage(`this comparison has no measure \`${unknown}\`; choose from ${measures.join(', ')} (${hint})`);
}

function measureAll<Entrant extends Named>(
  files: readonly string[],
  way: Way<Entrant>,
  entrants: readonly Entrant[],
  { axis, points }: Sweep<Entrant>,
): Omit<Results, 'measures'> {
  const progress = new Progress();
  try {
    const prepared = way.prepare(files, entrants, (text) => progress.show(text));
    const outcomes = points.map((point, index) => {
      const where = axis === undefined ? '' : `${axis} ${point.at} (${index + 1} of ${points.length}): `;
      return { at: point.at, ...prepared.measure(point, (text) => progress.show(where + text)) };
    });
    return { setting: prepared.setting, allocators: entrants.map(({ name }) => name), axis, outcomes };
  } finally {
    progress.clear();
  }
}

/** In a sweep, those of the first point that has any. */
function reportFailures({ axis, outcomes }: Results): void {
  for (const { at, reportFailures } of outcomes) {
    const lines = reportFailures();
    if (lines.length > 0)
      throw new Failure([...(axis === undefined ? [] : [`With ${axis} ${at}:`]), ...lines].join('\n'));
  }
}
