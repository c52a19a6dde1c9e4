/** libc files a program's exit handlers under its address. They may call back, which is too late once libc would run them. */
import { runCompiled } from './calls/active-call.js';
import { native } from './native.js';

const unfinished = new Set<bigint>();

export function finishBeforeExit(program: bigint): void {
  if (unfinished.size === 0) process.on('exit', finishAll);
  unfinished.add(program);
}

export function finish(program: bigint): void {
  if (unfinished.delete(program) && unfinished.size === 0) process.off('exit', finishAll);
  native().finish(program);
}

/** The newest goes first, since it may call the others. Their memory stays: a call or a thread may still be in it. */
function finishAll(): void {
  runCompiled(() => [...unfinished].reverse().forEach(finish));
}
