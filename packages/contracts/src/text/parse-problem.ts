import { Fields } from '../fields.js';
import type { InstructionId } from '../ids.js';
import type { Machine } from '../machine.js';
import type { Problem } from '../problem.js';
import { FunctionReader } from './function-reader.js';
import { TEXT_VERSION } from './keywords.js';
import { readMachine } from './machine-text.js';
import { Scanner, type Token } from './scanner.js';

/** What `parseProblem` can't learn from the text. */
export interface ParseProblemOptions {
  /** The name that messages give the text. */
  readonly file?: string;
  /** For a text that describes no machine of its own. */
  readonly machine?: Machine;
}

const OPTIONS = new Fields<ParseProblemOptions>({ file: 'string', machine: 'object' });

/** The machines and functions of a `.problem` text, and where each stands in it. */
export interface ProblemFile {
  /** The file's first. */
  readonly machine: Machine;
  readonly problems: readonly Problem[];
  /** The last machine that stands before one of `problems`. */
  machineOf(problem: Problem): Machine;
  /** The `file:line:column` of an instruction of one of `problems`, or else of the function. */
  positionOf(problem: Problem, instruction?: InstructionId): string;
}

interface Source {
  readonly machine: Machine;
  readonly start: Token;
  readonly instructions: Token[];
}

/** Reads `.problem` text. The Problems are validated where they are handed over, as a builder's are. */
export function parseProblem(text: string, options: ParseProblemOptions = {}): ProblemFile {
  OPTIONS.check('options of parseProblem', options);
  const scanner = new Scanner(text, options.file ?? '<problem>');
  scanner.skipSeparators();
  if (scanner.accept('version')) readVersion(scanner);
  const machine = scanner.sees('machine') ? readMachine(scanner) : (options.machine ?? scanner.expected('`machine`'));
  scanner.skipSeparators();

  const sources = new Map<Problem, Source>();
  let current = machine;
  const readBody = (start: Token, name: string): void => {
    const reader = new FunctionReader(scanner, current, name);
    sources.set(reader.read(), { machine: current, start, instructions: reader.instructionTokens });
  };
  if (!scanner.sees('function') && !scanner.isDone) readBody(scanner.current, 'main');
  while (!scanner.isDone) {
    if (scanner.sees('version') || scanner.sees('machine')) {
      if (scanner.accept('version')) readVersion(scanner);
      else current = readMachine(scanner);
      scanner.skipSeparators();
      continue;
    }
    const start = scanner.current;
    scanner.expect('function');
    const name = scanner.name("the function's name").text;
    scanner.expect('{');
    readBody(start, name);
    scanner.expect('}');
    scanner.skipSeparators();
  }

  const sourceOf = (problem: Problem): Source => {
    const source = sources.get(problem);
    if (source === undefined) throw new RangeError(`function \`${problem.name}\` is not from this file`);
    return source;
  };
  return {
    machine,
    problems: [...sources.keys()],
    machineOf: (problem) => sourceOf(problem).machine,
    positionOf(problem, instruction) {
      const source = sourceOf(problem);
      return scanner.placeOf(source.instructions[instruction ?? -1] ?? source.start);
    },
  };
}

function readVersion(scanner: Scanner): void {
  const token = scanner.current;
  const version = scanner.integer('a version number');
  if (version !== TEXT_VERSION) {
    scanner.fail(
      `this is version ${version} of the format, but this release reads only version ${TEXT_VERSION}`,
      token,
    );
  }
  scanner.endStatement();
}
