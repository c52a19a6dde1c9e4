import { inputNamed, isForClang } from '../../build/input.js';
import { plugInFiles } from '../../plug-ins/plug-in-files.js';
import { clang, runTool } from '../../system/tools.js';
import { version } from '../../version.js';
import type { CompareRequest } from '../compare-request.js';
import { hashOf } from '../read-suite.js';
import type { Named } from '../way.js';

/** What it takes to repeat a run. Take it before the run, during which a file may be edited. */
export function describeSetting(
  request: CompareRequest,
  inputs: readonly { readonly file: string; readonly target: string | undefined }[],
  entrants: readonly (Named & Pick<CompareRequest, 'frequencies'>)[],
  llcVersion?: string,
): object {
  const {
    registers = [],
    count,
    time,
    args,
    trainArgs,
    repeat,
    seed,
    execute = false,
    maxValues,
    spilling,
    I = [],
    D = [],
    ignoreAttribute,
  } = request;
  const usesClang = inputs.some(({ file }) => isForClang(inputNamed(file)));
  const clangVersion = usesClang
    ? runTool(clang(), ['--version'], { stdio: 'pipe' }).toString().split('\n')[0]
    : undefined;
  return {
    versions: { placement: version(), node: process.version, clang: clangVersion, llc: llcVersion },
    host: `${process.platform}-${process.arch}`,
    options: {
      registers: registers.length > 1 ? registers : (registers.at(0) ?? null),
      sweep: request.sweep?.[0],
      repeat,
      seed,
      execute,
      count,
      time,
      args,
      trainArgs,
      maxValues,
      spilling,
      includes: I,
      defines: D,
      ignoreAttributes: ignoreAttribute,
      ...(request.via && { keepGoing: request.keepGoing ?? false, exceptions: request.exceptions }),
    },
    inputs: inputs.map(({ file, target }) => ({ file, sha256: hashOf(file), target })),
    contestants: entrants.map((entrant) => ({
      name: entrant.name,
      ...entrant.names,
      frequencies: entrant.frequencies,
      plugIns: plugInFiles(entrant.names).map((file) => ({ file, sha256: hashOf(file) })),
    })),
  };
}
