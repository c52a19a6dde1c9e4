/** The thread that starts a program. It holds back from collecting the program's status until it is told to. */
import { spawn } from 'node:child_process';
import { parentPort } from 'node:worker_threads';

export interface Order {
  readonly command: string;
  readonly words: readonly string[];
  /** Its first number turns from 0 when the status may be collected. */
  readonly gate: Int32Array;
}

export type News =
  | { readonly kind: 'started'; readonly pid: number }
  | { readonly kind: 'failed'; readonly message: string; readonly code: string | undefined }
  | { readonly kind: 'ended'; readonly outcome: number | NodeJS.Signals };

function tell(news: News): void {
  parentPort?.postMessage(news);
}

parentPort?.once('message', ({ command, words, gate }: Order) => {
  const child = spawn(command, words, { stdio: 'inherit' });
  child.on('error', ({ message, code }: NodeJS.ErrnoException) => tell({ kind: 'failed', message, code }));
  child.on('exit', (status, signal) => tell({ kind: 'ended', outcome: signal ?? status ?? 0 }));
  if (child.pid === undefined) return;
  tell({ kind: 'started', pid: child.pid });
  Atomics.wait(gate, 0, 0);
});
