import { compare, shrinkMachine, type Subject, summarise } from '@placement/lab';
import { Failure } from '../failure.js';
import { saveFailure } from '../plug-ins/save-failure.js';
import { isStandardOutput, writeOutput } from '../system/files.js';
import { print, printAside } from '../system/print.js';
import { checkOutputs, type CompareRequest } from './compare-request.js';
import { comparisonCsv, comparisonJson, describeSetting, failuresOf, type Findings } from './comparison-records.js';
import { comparisonTables } from './comparison-tables.js';
import { contestantOf, type Entrant, entriesOf, loadContestants } from './contestants.js';
import { countExecuted, runnableProgram } from './count-executed.js';
import { distancesFromOptimum, indexOfOptimum } from './optimum.js';
import { Progress } from '../system/progress.js';
import { readSuite, type Suite } from './read-suite.js';
import { selectFunctions } from './select-functions.js';
import { counted, figure } from './wording.js';

export async function compareFiles(files: readonly string[], request: CompareRequest): Promise<void> {
  const { json, csv, seed } = request;
  process.env.PLACEMENT_SEED = String(seed);
  const entrants = await loadContestants(entriesOf(request.allocators), request, seed);
  const outputs = checkOutputs(request, files, entrants);

  const progress = new Progress();
  try {
    const suites = [...new Set(files)].map((file) => {
      progress.show(`reading ${file}`);
      return selectFunctions(readSuite(file, request), request);
    });
    if (request.execute) suites.forEach(runnableProgram);
    const inputs = suites.map(({ file, program }) => ({ file, target: program?.target }));
    const setting = describeSetting(request, inputs, entrants);
    const findings = measure(suites, entrants, request, progress);
    progress.clear();
    const tables = comparisonTables(findings.comparison, findings.summary, findings.executions, findings.optimum);
    (outputs.some(isStandardOutput) ? printAside : print)(tables);
    if (json !== undefined) writeOutput(json, comparisonJson(setting, findings));
    if (csv !== undefined) writeOutput(csv, comparisonCsv(findings));
    reportFailures(findings, subjectsOf(suites), entrants, request.registers);
  } finally {
    progress.clear();
  }
}

function subjectsOf(suites: readonly Suite[]): Subject[] {
  return suites.flatMap((suite) => suite.subjects);
}

function measure(
  suites: readonly Suite[],
  entrants: readonly Entrant[],
  request: CompareRequest,
  progress: Progress,
): Findings {
  const { registers, repeat } = request;
  const subjects = subjectsOf(suites);
  const contestants = entrants.map(contestantOf);
  const comparison = compare(subjects, contestants, {
    registers,
    repeat,
    homeCosts: indexOfOptimum(entrants) !== undefined,
    // The time on the wall, since an `exec:` allocator spends none of this process's.
    clock: () => performance.now(),
    onSubject: ({ file, problem }, index) =>
      progress.show(`${figure(index + 1)} of ${figure(subjects.length)}: ${file}: ${problem.name}`),
  });
  const executions = (request.execute ? suites : []).map((suite) =>
    countExecuted(suite, contestants, registers, (name) => {
      progress.clear();
      progress.show(`running ${suite.file} under ${name}`);
    }),
  );
  const optimum = distancesFromOptimum(comparison, entrants);
  return { comparison, summary: summarise(comparison), executions, optimum };
}

/** Shows and saves each contestant's first failure. */
function reportFailures(
  findings: Findings,
  subjects: readonly Subject[],
  entrants: readonly Entrant[],
  registers: number | undefined,
): void {
  const failures = failuresOf(findings);
  const reports = entrants.flatMap(({ name, names }, which) => {
    const own = failures.filter((failure) => failure.which === which);
    if (own.length === 0) return [];
    const [{ file, message, index }] = own;
    const lines = [`${file}: with the allocator \`${name}\`, ${message}`];
    const subject = subjects.at(index);
    if (subject !== undefined) {
      const { machine, problem } = subject;
      lines.push(
        saveFailure(
          { machine: registers === undefined ? machine : shrinkMachine(machine, problem, registers), problem },
          names,
        ),
      );
    }
    return own.length > 1 ? [...lines, `It has ${counted(own.length - 1, 'more failure')}; --json lists them.`] : lines;
  });
  if (reports.length > 0) throw new Failure(reports.join('\n'));
}
