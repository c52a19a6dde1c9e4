/** `placement compare --via llvm`. */
import { sourceSettingsOf } from '../../commands/options.js';
import { Failure, wrongUsage } from '../../failure.js';
import { checkOutputs, type CompareRequest } from '../../lab/compare-request.js';
import { describeSetting } from '../../lab/comparison-records.js';
import { entriesOf } from '../../lab/contestants.js';
import { counted } from '../../lab/wording.js';
import { isStandardOutput, writeOutput } from '../../system/files.js';
import { print, printAside } from '../../system/print.js';
import { Progress } from '../../system/progress.js';
import { Llc } from '../llc.js';
import { inputForLlvm } from '../llvm-file.js';
import { ProgramReader } from '../program.js';
import { loadAnyEntrants } from './entrants.js';
import type { FileFindings, Measure } from './findings.js';
import { ProgramMeasurer } from './measure-program.js';
import { csvViaLlvm, jsonViaLlvm } from './records.js';
import { tablesViaLlvm } from './tables.js';

export async function compareViaLlvm(files: readonly string[], request: CompareRequest): Promise<void> {
  const { json, csv, seed, execute } = request;
  if (request.repeat > 1) throw wrongUsage('--repeat steadies times, and --via llvm measures none');
  process.env.PLACEMENT_SEED = String(seed);
  const entrants = await loadAnyEntrants(entriesOf(request.allocators), request, seed);
  const outputs = checkOutputs(request, files, entrants);
  const sources = [...new Set(files)].map(inputForLlvm).map((input) => {
    return { input, reader: new ProgramReader([input], sourceSettingsOf(request)) };
  });
  const llc = new Llc(request.cache);
  const inputs = sources.map(({ input, reader }) => ({ file: input.file, target: reader.target }));
  const setting = describeSetting(request, inputs, entrants, llc.version);

  const progress = new Progress();
  let all: FileFindings[];
  try {
    all = sources.map(({ input, reader }) => {
      progress.show(`reading ${input.file}`);
      const program = reader.read(llc, input);
      return new ProgramMeasurer(llc, program, request, (text) => progress.show(text)).measure(entrants);
    });
  } finally {
    progress.clear();
  }
  const contestants = entrants.map(({ name }) => name);
  const measures: Measure[] = execute ? ['written', 'executed'] : ['written'];
  (outputs.some(isStandardOutput) ? printAside : print)(
    tablesViaLlvm(contestants, all, execute ? 'executed' : 'written'),
  );
  if (json !== undefined) writeOutput(json, jsonViaLlvm(setting, contestants, all, measures));
  if (csv !== undefined) writeOutput(csv, csvViaLlvm(contestants, all, measures));
  reportFailures(contestants, all);
}

/** Shows and saves each entrant's first failure. */
function reportFailures(contestants: readonly string[], all: readonly FileFindings[]): void {
  const failures = all.flatMap(({ file, failures }) => failures.map((failure) => ({ file, ...failure })));
  const reports = contestants.flatMap((name) => {
    const [first, ...more] = failures.filter(({ contestant }) => contestant === name);
    if (first === undefined) return [];
    return [
      `${first.file}: with the allocator \`${name}\`, ${first.message}`,
      ...(first.save === undefined ? [] : [first.save()]),
      ...(more.length > 0 ? [`It has ${counted(more.length, 'more failure')}; --json lists them.`] : []),
    ];
  });
  if (reports.length > 0) throw new Failure(reports.join('\n'));
}
