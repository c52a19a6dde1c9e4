/**
 * Node has its standard streams close at `exec`, and makes those that are pipes non-blocking. Compiled code would then
 * start children that have none, and lose what it prints once a pipe is full.
 */
import { native } from './native.js';

const [F_SETFD, F_GETFL, F_SETFL] = [2, 3, 4];
const O_NONBLOCK = 0o4000;

/** Lets children have all three, and has those that are named block. */
export function shareStreams(blocking: readonly number[]): void {
  const { control } = native();
  // Node sets a stream up at its first mention, which must not come later.
  void [process.stdout, process.stderr];
  for (const stream of [0, 1, 2]) control(stream, F_SETFD, 0);
  for (const stream of blocking) control(stream, F_SETFL, control(stream, F_GETFL, 0) & ~O_NONBLOCK);
}
