/** What `placement view --via llvm` draws. */
import type { LlvmAllocator } from '@placement/llvm-bridge';
import { sourceSettingsOf } from '../../commands/options.js';
import { Failure } from '../../failure.js';
import { contestantOf } from '../../lab/contestants.js';
import { indexOfFunction, type Scene, type ViewRequest } from '../../lab/view-request.js';
import { withFallbackNotes } from '../../plug-ins/fallback-notes.js';
import type { AnyEntrant } from '../compare/entrants.js';
import { finishByLlvm } from '../finish.js';
import { Llc } from '../llc.js';
import { inputForLlvm } from '../llvm-file.js';
import { type Program, ProgramReader } from '../program.js';
import { transcribe } from './transcribe.js';

export function sceneViaLlvm(file: string, request: ViewRequest, entrants: readonly AnyEntrant[]): Scene {
  const input = inputForLlvm(file);
  // Debug information gives the values their names in the source.
  const reader = new ProgramReader([input], { ...sourceSettingsOf(request), debugInfo: true });
  const llc = new Llc(request.cache);
  const program = reader.read(llc, input);
  const { functions } = program.module;
  const index = indexOfFunction(file, functions, request.function);
  const chosen = functions[index];
  if (chosen.kind === 'refused') throw new Failure(`${file}: function \`${chosen.name}\`: ${chosen.cause}`);
  const panes = entrants.map((entrant) =>
    'llvm' in entrant
      ? transcribe(entrant.name, chosen.problem, allocatedByLlvm(llc, program, entrant.llvm)[index])
      : withFallbackNotes(contestantOf(entrant)),
  );
  return { machine: chosen.machine, problem: chosen.problem, panes };
}

/** Each function's machine IR, from just after allocation. */
function allocatedByLlvm(llc: Llc, program: Program, allocator: LlvmAllocator): string[] {
  const culprit = program.module.functions.find((each) => each.kind === 'refused' && each.needsWholeRun);
  if (culprit !== undefined)
    throw new Failure(`${program.file}: llvm-${allocator} can't be drawn, as llc can't read \`${culprit.name}\` back`);
  const text = finishByLlvm(llc, program, allocator, '-stop-before=stack-slot-coloring').toString();
  return text.split(/^---\n/m).slice(1);
}
