/** In a resident compiler, the process that the user started is another one. Only there is a client set. */
import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';

export type ToolOutcome = Pick<SpawnSyncReturns<Buffer>, 'error' | 'status' | 'signal' | 'stdout'>;

export interface Client {
  /** If we die, the client starts over once each process that has this open has ended. */
  readonly descriptor: number;
  /** As `spawnSync`, but the tool is the client's child. */
  run(command: string, words: readonly string[], options: SpawnSyncOptions): ToolOutcome;
  /** Throws if the client has been interrupted. Its output is then no longer ours to write. */
  confirm(): void;
}

export const served: { client: Client | undefined } = { client: undefined };
