import { existsSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { TargetName } from '@placement/ir';
import { undoTuning } from './engine.js';
import type { News, Order } from './parent-worker.js';
import { cannotStart, startOf, type Tool } from './tools.js';

/** An exit status, or the signal that ended a program. */
export type Outcome = number | NodeJS.Signals;

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;
/** Places in /proc/PID/stat, counted from after the program's name. */
const STAT = { state: 0, parent: 1, threads: 17, waitStatus: 49 };
const SIGNAL_BITS = 0x7f;

/**
 * Runs one program. Node has no names for the real-time signals, and reports a child that one of them ended as having
 * exited with 0. So a thread starts the program and then stands still, which leaves the true status in /proc to be read.
 */
export class Executor {
  private readonly parent: Worker;

  /** Due after the compile, and before the link, during which the thread starts. */
  constructor() {
    undoTuning();
    const options = { stdout: true, stderr: true, env: SHARE_ENV } as const;
    this.parent = new Worker(new URL('./parent-worker.js', import.meta.url), options);
  }

  /** The program runs on our streams, under qemu if it is for another target, and gets the signals that we get. */
  execute(program: string, words: readonly string[], target: TargetName): Promise<Outcome> {
    const start = startOf(program, target);
    return this.supervise(start.tool, [...start.words, ...words]);
  }

  close(): void {
    void this.parent.terminate();
  }

  private async supervise(tool: Tool, words: readonly string[]): Promise<Outcome> {
    const gate = new Int32Array(new SharedArrayBuffer(4));
    const unsent: NodeJS.Signals[] = [];
    let pid: number | undefined;
    let endingSignal: number | undefined;
    const attend = (signal?: NodeJS.Signals) => {
      if (signal !== undefined && signal !== 'SIGCHLD') unsent.push(signal);
      if (pid === undefined) return;
      for (const each of unsent.splice(0)) sendIfThere(pid, each);
      endingSignal ??= endingSignalOf(pid);
      if (endingSignal === undefined) return;
      Atomics.store(gate, 0, 1);
      Atomics.notify(gate, 0);
    };
    const signals = [...FORWARDED_SIGNALS, 'SIGCHLD'] as const;
    for (const signal of signals) process.on(signal, attend);
    try {
      return await new Promise((resolve, reject) => {
        this.parent.on('error', (error: Error) => reject(cannotStart(tool, error)));
        this.parent.on('message', (news: News) => {
          if (news.kind === 'failed') return reject(cannotStart(tool, news));
          if (news.kind === 'ended')
            return resolve(news.outcome === 0 && endingSignal ? 128 + endingSignal : news.outcome);
          pid = news.pid;
          attend();
        });
        this.parent.postMessage({ command: tool.command, words, gate } satisfies Order);
      });
    } finally {
      for (const signal of signals) process.off(signal, attend);
    }
  }
}

function sendIfThere(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, and its status is on the way.
  }
}

/** Nothing while the child runs. Then its signal's number, or 0 if it exited or /proc doesn't show our processes. */
function endingSignalOf(pid: number): number | undefined {
  const file = `/proc/${pid}/stat`;
  const text = existsSync(file) ? readFileSync(file, 'latin1') : '';
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  if (Number(fields[STAT.parent]) !== process.pid) return 0;
  const hasEnded = fields[STAT.state] === 'Z' && Number(fields[STAT.threads]) <= 1;
  return hasEnded ? Number(fields[STAT.waitStatus]) & SIGNAL_BITS : undefined;
}

/** Ends this process as the program ended. */
export function endWith(outcome: Outcome): void {
  if (typeof outcome === 'number') {
    process.exitCode = outcome;
    return;
  }
  process.exitCode = 128 + constants.signals[outcome];
  // Node ignores or handles some signals. Taking off a signal's last listener brings back its default action.
  if (outcome !== 'SIGKILL') process.on(outcome, () => undefined).removeAllListeners(outcome);
  process.kill(process.pid, outcome);
}
