/** `compare --via llvm`. */
import { sourceSettingsOf } from '../../commands/options.js';
import { wrongUsage } from '../../failure.js';
import { checkHost, type CompareRequest } from '../../lab/compare-request.js';
import { FREQUENCIES_SETTING } from '../../lab/contestants.js';
import { describeSetting } from '../../lab/report/setting.js';
import { countMeasures } from '../../lab/report/totals.js';
import type { Outcome, Way } from '../../lab/way.js';
import { counted } from '../../lab/wording.js';
import { KINDS } from '../counting/tally.js';
import { Llc } from '../llc.js';
import { inputForLlvm } from '../llvm-file.js';
import { ProgramReader } from '../program.js';
import { type AnyEntrant, loadAnyEntrants } from './entrants.js';
import { type FileFindings, type Measure, standingsOf, totalsOf } from './findings.js';
import { ProgramMeasurer } from './measure-program.js';
import { coverage, tablesViaLlvm } from './tables.js';

export function wayViaLlvm(given: CompareRequest): Way<AnyEntrant> {
  // Here the same counters give the instructions and the spill code.
  const request = { ...given, execute: given.execute || given.count };
  const { execute, time, repeat, frequencies, trainArgs, args, allocators } = request;
  if (repeat > 1) throw wrongUsage('--repeat steadies the times of allocation, and --via llvm measures none');
  if (frequencies !== undefined || trainArgs !== undefined || allocators.some((list) => FREQUENCIES_SETTING.test(list)))
    throw wrongUsage("--via llvm takes LLVM's frequencies; for measured ones, give it IR from clang's -fprofile-use");
  if (args !== undefined && !execute && time === undefined)
    throw wrongUsage('--args needs a run: --count, --execute or --time');
  const groups: Measure[] = execute ? ['written', 'executed'] : ['written'];
  return {
    measures: [...groups.flatMap((group) => countMeasures(group, KINDS)), ...(time === undefined ? [] : ['runTime'])],
    mainMeasure: execute ? 'executed.spillCode' : 'written.spillCode',
    async load(entry) {
      const [entrant] = await loadAnyEntrants([entry], { ...request, registers: request.registers?.[0] }, request.seed);
      return entrant;
    },
    prepare(files, entrants, show) {
      const sources = files.map(inputForLlvm).map((input) => {
        return { input, reader: new ProgramReader([input], sourceSettingsOf(request)) };
      });
      const llc = new Llc(request.cache);
      const inputs = sources.map(({ input, reader }) => ({ file: input.file, target: reader.target }));
      if (time !== undefined) for (const { file, target } of inputs) checkHost('--time', file, target);
      const setting = { via: 'llvm', ...describeSetting(request, inputs, entrants, llc.version) };
      const programs = sources.map(({ input, reader }) => {
        show(`reading ${input.file}`);
        return reader.read(llc, input);
      });
      return {
        setting,
        measure({ entrants, registers }, showHere) {
          const all = programs.map((program) =>
            new ProgramMeasurer(llc, program, request, registers, showHere).measure(entrants),
          );
          const contestants = entrants.map(({ name }) => name);
          return outcomeOf(contestants, all, groups);
        },
      };
    },
  };
}

function outcomeOf(contestants: readonly string[], all: readonly FileFindings[], groups: readonly Measure[]): Outcome {
  const gather = (listOf: (findings: FileFindings) => readonly object[]) =>
    all.flatMap((findings) => listOf(findings).map((each) => ({ file: findings.file, ...each })));
  const totals = totalsOf(contestants, all, groups);
  return {
    coverage: coverage(contestants, all),
    tables: tablesViaLlvm(contestants, all, totals, groups[groups.length - 1]),
    record: {
      standings: Object.fromEntries(groups.map((group) => [group, standingsOf(contestants, all, group)])),
      leftToLlvm: gather(({ leftToLlvm }) => leftToLlvm),
      failures: gather(({ failures }) => failures),
      fallbacks: gather(({ fallbacks }) => fallbacks),
      runs: gather(({ run }) => (run === undefined ? [] : [run])),
      executions: gather(({ executions }) => (executions === undefined ? [] : [{ results: executions }])),
      functions: gather(({ functions }) => functions),
    },
    rows: gather(({ functions }) =>
      functions.flatMap(({ name, results }) =>
        results.map((figures, which) => ({ function: name, allocator: contestants[which], ...figures })),
      ),
    ),
    columns: ['file', 'function', 'allocator', ...groups.flatMap((group) => KINDS.map((kind) => `${group}.${kind}`))],
    totals,
    reportFailures: () => reportFailures(contestants, all),
  };
}

function reportFailures(contestants: readonly string[], all: readonly FileFindings[]): string[] {
  const failures = all.flatMap(({ file, failures }) => failures.map((failure) => ({ file, ...failure })));
  return contestants.flatMap((name) => {
    const [first, ...more] = failures.filter(({ contestant }) => contestant === name);
    if (first === undefined) return [];
    return [
      `${first.file}: with the allocator \`${name}\`, ${first.message}`,
      ...(first.save === undefined ? [] : [first.save()]),
      ...(more.length > 0 ? [`It has ${counted(more.length, 'more failure')}; --json lists them.`] : []),
    ];
  });
}
