/** Stands in for `node:child_process` in the bundle. Loading that would slow each start, and IR compiles without it. */
import type * as childProcess from 'node:child_process';

const load = () => process.getBuiltinModule('node:child_process');

export const spawn = (...given: Parameters<typeof childProcess.spawn>) => load().spawn(...given);
export const spawnSync = (...given: Parameters<typeof childProcess.spawnSync>) => load().spawnSync(...given);
