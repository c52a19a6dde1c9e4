/** `compare` on Problems, and on the instructions of our own back end. */
import { compile, type CompileOptions } from '@placement/compiler';
import type { Weigher } from '@placement/contracts';
import { ModuleError } from '@placement/ir';
import { compare, type Contestant, guard, shrinkMachine, summarise, withMeasuredFrequencies } from '@placement/lab';
import { frequencyWeights } from '@placement/loop-weights';
import { wrongUsage } from '../../failure.js';
import { saveFailure } from '../../plug-ins/save-failure.js';
import { type CompareRequest, programWordsOf } from '../compare-request.js';
import { contestantOf, type Entrant, FREQUENCIES_SETTING, loadEntrant } from '../contestants.js';
import { distancesFromOptimum, indexOfOptimum } from '../optimum.js';
import { runnable } from '../read-suite.js';
import { describeSetting } from '../report/setting.js';
import { driverFor, RunFailure } from '../running/executable.js';
import { runBuilds } from '../running/run-builds.js';
import type { Outcome, Point, Show, Way } from '../way.js';
import { counted, figure } from '../wording.js';
import { type Executions, failuresOf, type Findings, measuresOf, recordOf, rowsOf, totalsOf } from './findings.js';
import { type PreparedSuite, prepareSuites } from './prepare-suites.js';
import { comparisonTables, coverageOf } from './tables.js';

interface OwnEntrant extends Entrant {
  readonly frequencies: 'guessed' | 'measured';
}

export function ownWay(request: CompareRequest): Way<OwnEntrant> {
  return {
    measures: measuresOf(request),
    mainMeasure: request.count ? 'executed.spillCode' : request.execute ? 'executed.instructions' : 'cost',
    async load(name) {
      const frequencies = FREQUENCIES_SETTING.exec(name)?.[1] ?? request.frequencies ?? 'guessed';
      if (frequencies !== 'guessed' && frequencies !== 'measured')
        throw wrongUsage(`frequencies are guessed or measured, but not \`${frequencies}\``);
      return {
        ...(await loadEntrant(name.replace(FREQUENCIES_SETTING, ''), request, request.seed)),
        name,
        frequencies,
      };
    },
    prepare(files, entrants, show) {
      const trains = entrants.some(({ frequencies }) => frequencies === 'measured');
      const suites = prepareSuites(files, request, trains, show);
      const inputs = suites.map(({ file, program }) => ({ file, target: program?.target }));
      const setting = describeSetting(request, inputs, entrants);
      return { setting, measure: (point, showHere) => measure(suites, point, request, showHere) };
    },
  };
}

function measure(
  suites: readonly PreparedSuite[],
  point: Point<OwnEntrant>,
  request: CompareRequest,
  show: Show,
): Outcome {
  const { entrants, registers } = point;
  const total = figure(suites.reduce((sum, { chosen }) => sum + chosen.length, 0));
  let begun = 0;
  const functions = suites.flatMap(
    (suite) =>
      compare(suite.chosen, contestantsFor(suite, entrants), {
        registers,
        repeat: request.repeat,
        homeCosts: indexOfOptimum(entrants) !== undefined,
        // The time on the wall, since an `exec:` allocator spends none of this process's.
        clock: () => performance.now(),
        onSubject: ({ file, problem }) => show(`${figure(++begun)} of ${total}: ${file}: ${problem.name}`),
      }).functions,
  );
  const comparison = { contestants: entrants.map(({ name }) => name), functions };
  const runsEach = request.execute || request.time !== undefined;
  const findings: Findings = {
    comparison,
    summary: summarise(comparison),
    executions: runsEach ? suites.map((suite) => execute(suite, point, request, show)) : [],
    optimum: distancesFromOptimum(comparison, entrants),
    runs: suites.flatMap(({ file, behaviour }) => (behaviour === undefined ? [] : { file, ...behaviour })),
  };
  const totals = totalsOf(findings);
  return {
    coverage: coverageOf(findings),
    tables: comparisonTables(findings, totals, request),
    record: recordOf(findings),
    ...rowsOf(findings, request),
    totals,
    reportFailures: () => reportFailures(findings, suites, point),
  };
}

function contestantsFor({ training }: PreparedSuite, entrants: readonly OwnEntrant[]): Contestant[] {
  return entrants.map((entrant) => {
    if (entrant.frequencies === 'guessed') return contestantOf(entrant);
    const weigh = entrant.weights ?? frequencyWeights;
    const weights: Weigher = (input) => {
      const counts = training?.get(input.problem.name);
      return weigh(
        counts === undefined ? input : { ...input, problem: withMeasuredFrequencies(input.problem, counts) },
      );
    };
    return { ...contestantOf(entrant), weights: Object.defineProperty(weights, 'name', { value: weigh.name }) };
  });
}

function execute(suite: PreparedSuite, point: Point<OwnEntrant>, request: CompareRequest, show: Show): Executions {
  const { file, program } = runnable(suite, '--execute');
  const { module, target } = program;
  const { entrants, registers } = point;
  const narrow: CompileOptions['narrow'] =
    registers === undefined ? undefined : (machine, problem) => shrinkMachine(machine, problem, registers);
  const builds = contestantsFor(suite, entrants).map((contestant) => ({
    name: contestant.name,
    assemble() {
      try {
        return Buffer.from(compile(module, { ...guard(contestant), target, narrow }).assembly);
      } catch (error) {
        throw error instanceof ModuleError ? new RunFailure(error.reason) : error;
      }
    },
  }));
  const trial = {
    toolchain: { target, driver: driverFor(file) },
    words: programWordsOf(request),
    countsInstructions: request.execute ?? false,
    timedRuns: request.time ?? 0,
  };
  return { file, results: runBuilds(builds, trial, (text) => show(`${file}: ${text}`)) };
}

function reportFailures(findings: Findings, suites: readonly PreparedSuite[], point: Point<OwnEntrant>): string[] {
  const failures = failuresOf(findings);
  const { entrants, registers } = point;
  return entrants.flatMap(({ name, names, frequencies }) => {
    const [first, ...more] = failures.filter(({ contestant }) => contestant === name);
    if (first === undefined) return [];
    const lines = [`${first.file}: with the allocator \`${name}\`, ${first.message}`];
    const suite = suites.find(({ file }) => file === first.file);
    const subject = suite?.chosen.find(({ problem }) => problem.name === first.name);
    if (subject !== undefined) {
      const { machine: whole, problem } = subject;
      const machine = registers === undefined ? whole : shrinkMachine(whole, problem, registers);
      const counts = frequencies === 'measured' ? suite?.training?.get(problem.name) : undefined;
      const saved = { machine, problem: counts ? withMeasuredFrequencies(problem, counts) : problem };
      lines.push(saveFailure(saved, counts ? { ...names, weights: names.weights ?? 'frequencies' } : names));
    }
    return more.length > 0 ? [...lines, `It has ${counted(more.length, 'more failure')}; --json lists them.`] : lines;
  });
}
