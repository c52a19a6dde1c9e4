import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { served } from './client.js';
import { explaining } from './files.js';

/** Names files in a temporary folder, which exists only from the first name until `remove`. */
export class Scratch {
  private folder: string | undefined;
  private sweeper: ChildProcess | undefined;
  private count = 0;

  pathFor(name: string): string {
    this.folder ??= explaining(
      () => mkdtempSync(join(tmpdir(), 'placement-')),
      (cause) => `${tmpdir()}: cannot make a temporary folder (${cause}); set TMPDIR to another place`,
    );
    this.sweeper ??= runAfterUs(['rm', '-rf', '--', this.folder]);
    return join(this.folder, `${this.count++}-${name.slice(-40)}`);
  }

  remove(): void {
    if (this.folder !== undefined) rmSync(this.folder, { recursive: true, force: true });
    this.sweeper?.kill();
  }
}

/**
 * Starts a process that runs the command when ours ends, which closes its input; kill it to call that off. A signal
 * handler would not do: it can't run during a compile, so Ctrl-C would have to wait.
 */
export function runAfterUs(command: readonly string[]): ChildProcess {
  const words = ['-c', 'read line; exec "$@"', 'sweeper', ...command];
  const held = served.client?.descriptor ?? 'ignore';
  // Without a shell, only an interrupted command leaves something behind.
  return spawn('/bin/sh', words, { detached: true, stdio: ['pipe', 'ignore', 'ignore', held] }).on(
    'error',
    () => undefined,
  );
}
