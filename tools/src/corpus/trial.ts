/** Compiles a subject in this process, then links it, runs it and judges what it did. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { compileFile, objectOfFile } from '../system/back-end.js';
import { cached, entryPath, inScratchDirectory, type Key, stored, versionOf } from '../system/cache.js';
import { attempt, Failure } from '../system/commands.js';
import { type AnyTarget, execute, gccFor, link, type Linker, LLC, type Target } from '../system/toolchain.js';
import { faultOfObject } from './object-trial.js';
import type { Subject, Trial, Verdict } from './suite.js';

const DEFAULT_CPU_SECONDS = 20;

export function firstDifference(expected: string, actual: string): string | undefined {
  if (actual === expected) return undefined;
  const expectedLines = expected.split('\n');
  const actualLines = actual.split('\n');
  let line = 0;
  while (expectedLines[line] === actualLines[line]) line++;
  const show = (lines: string[]): string => (line < lines.length ? JSON.stringify(lines[line]) : 'nothing more');
  return `wrong output\nline ${line + 1}: expected ${show(expectedLines)}, got ${show(actualLines)}`;
}

/** Says what is wrong with the program made from this assembly, if anything is. */
export function faultOf(assembly: string, subject: Subject, target: Target): string | undefined {
  return inScratchDirectory((directory) => {
    const source = join(directory, 'program.s');
    writeFileSync(source, assembly);
    return faultOfFile(source, subject, target);
  });
}

/** The same for a file of assembly or an object, in a scratch directory. */
export function faultOfFile(file: string, subject: Subject, target: AnyTarget, linker?: Linker): string | undefined {
  const directory = dirname(file);
  const executable = join(directory, 'program');
  try {
    link([file, ...(subject.linkWith ?? [])], target, executable, linker);
  } catch (error) {
    if (error instanceof Failure) return error.message.replaceAll(`${directory}/`, '');
    throw error;
  }
  const { output, errors, problem } = execute([executable], target, subject.cpuSeconds ?? DEFAULT_CPU_SECONDS);
  if (problem) return [`the program ${problem}`, ...(output + errors).trimEnd().split('\n').slice(-3)].join('\n');
  return subject.expected === undefined ? undefined : firstDifference(subject.expected, output);
}

function demandsOf({ linkWith = [], expected }: Subject, target: Target): Key {
  return [versionOf(gccFor(target)), JSON.stringify({ linkWith, expected })];
}

export function llcPasses(subject: Subject, target: Target): boolean {
  const key = [versionOf(LLC[0]), readFileSync(subject.input), ...demandsOf(subject, target)];
  const faultFile = cached('llc/fault.txt', key, (path) => {
    const { output, problem } = attempt([...LLC, '-O2', subject.input, '-o', '-']);
    writeFileSync(path, problem ?? faultOf(output, subject, target) ?? '');
  });
  return readFileSync(faultFile).length === 0;
}

export function trialOf(subject: Subject, target: Target): Trial {
  return (configuration, { fresh, checksObject }) => {
    let assembly: string;
    let object: Uint8Array | undefined;
    try {
      assembly = compileFile(subject.input, { target, ...configuration });
      if (checksObject) object = objectOfFile(subject.input, { target, ...configuration });
    } catch (error) {
      return { kind: 'failed', message: `${describeError(error)}\ninput: ${subject.input}` };
    }
    const key = [assembly, ...(object ? [object, versionOf('ld.lld-19')] : []), ...demandsOf(subject, target)];
    return unlessPassed(key, fresh, () => {
      const fault =
        object === undefined
          ? faultOf(assembly, subject, target)
          : faultOfObject(object, assembly, target, (file, linker) => faultOfFile(file, subject, target, linker));
      if (fault === undefined) return undefined;
      const kept = stored(`failed/${basename(subject.input)}.s`, assembly);
      return `${clip(fault)}\ninput: ${subject.input}\nassembly: ${kept}`;
    });
  };
}

function clip(text: string): string {
  return text.trimEnd().split('\n').slice(0, 8).join('\n');
}

export function describeError(error: unknown): string {
  if (error instanceof Failure) return clip(error.message);
  return clip(error instanceof Error ? (error.stack ?? error.message) : String(error));
}

/** Judges what has not passed before. The key holds all that decides the verdict. */
export function unlessPassed(key: Key, fresh: boolean, judge: () => string | undefined): Verdict {
  if (!fresh && existsSync(entryPath('passed/run', key))) return { kind: 'passed', remembered: true };
  const message = judge();
  if (message !== undefined) return { kind: 'failed', message };
  cached('passed/run', key, (path) => writeFileSync(path, ''));
  return { kind: 'passed', remembered: false };
}

/** What a program of the corpus must print stands beside it. */
export function expectedOf(path: string): string {
  return readFileSync(path.replace(/\.\w+$/, '.expected'), 'utf8');
}
