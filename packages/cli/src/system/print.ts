import { BAD_INPUT } from '../failure.js';

/** The one way to standard output. Node sets that stream up at its first mention, which most compiles can do without. */
export function print(contents: string | Uint8Array): void {
  if (!process.stdout.listeners('error').includes(stop)) process.stdout.on('error', stop);
  process.stdout.write(contents);
}

export function printAside(text: string): void {
  process.stderr.write(text);
}

function stop(error: NodeJS.ErrnoException): never {
  // A reader such as `head` may stop early.
  if (error.code !== 'EPIPE') console.error(`placement: cannot write to standard output: ${error.message}`);
  process.exit(BAD_INPUT);
}
