import { AllocationError } from '@placement/contracts';
import { ModuleError } from '@placement/ir';
import { guard } from '@placement/lab';
import type { PhaseNames, Phases } from '../build/phases.js';
import { Failure } from '../failure.js';
import { withFallbackNotes } from './fallback-notes.js';
import { loadStrategy } from './load-strategy.js';
import { plugInFiles } from './plug-in-files.js';
import { saveFailure } from './save-failure.js';

/** The plug-ins of a compile, guarded. A function that they fail on is saved. */
export async function loadPhases(names: PhaseNames): Promise<Phases> {
  const explain: Phases['explain'] = (error, source, select) => {
    if (!(error instanceof ModuleError && error.cause instanceof AllocationError)) return undefined;
    const { functionName } = error.cause;
    const failed = select().find(({ problem }) => problem.name === functionName);
    return failed && new Failure(`${source.file}: ${error.reason}\n${saveFailure(failed, names)}`);
  };
  return { ...withFallbackNotes(guard(await loadStrategy(names))), explain, plugInFiles: plugInFiles(names) };
}
