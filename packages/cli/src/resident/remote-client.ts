import type { SpawnSyncOptions } from 'node:child_process';
import { constants } from 'node:os';
import { getSystemErrorName } from 'node:util';
import type { Client, ToolOutcome } from '../system/client.js';
import type { Connection } from './connection.js';

/** Gives orders to `bin/client.c`. */
export class RemoteClient implements Client {
  readonly descriptor: number;

  constructor(private readonly connection: Connection) {
    this.descriptor = connection.descriptor;
  }

  run(command: string, words: readonly string[], { stdio, input = '' }: SpawnSyncOptions): ToolOutcome {
    const { connection } = this;
    const streams = [0, 1, 2].map((stream) =>
      (Array.isArray(stdio) ? stdio[stream] : stdio) === 'inherit' ? 'i' : 'p',
    );
    const bytes = typeof input === 'string' ? input : new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    connection.send('run', streams.join(''), [command, ...words, ''].join('\0'), bytes);
    const [errno, signal, status] = connection.receive().toString().split(' ').map(Number);
    const stdout = connection.receive();
    if (signal !== 0) return { status: null, signal: nameOf(signal), stdout };
    if (errno === 0) return { status, signal: null, stdout };
    const code = getSystemErrorName(-errno);
    return {
      status: null,
      signal: null,
      stdout,
      error: Object.assign(new Error(`spawnSync ${command} ${code}`), { code }),
    };
  }

  confirm(): void {
    this.connection.send('ping');
    this.connection.receive();
  }
}

/** As in Node, a real-time signal's is empty. */
function nameOf(signal: number): NodeJS.Signals {
  return (Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? '') as NodeJS.Signals;
}
