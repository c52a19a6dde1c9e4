import { run } from '../system/commands.js';
import { announce } from './compilers.js';
import { decimal, markdownTable, whole } from './table.js';

interface Figures {
  readonly assembly: number;
  readonly firstCall: number;
  readonly megabytes: readonly number[];
  readonly roundsBetween: number;
}

export function jitTables(): string[] {
  announce('the JIT');
  const output = run([process.execPath, 'tools/dist/bundle/jit-main.js']);
  const { assembly, firstCall, megabytes, roundsBetween }: Figures = JSON.parse(output);
  const times = [whole(assembly), whole(firstCall), decimal(firstCall / assembly)];
  const rounds = megabytes.map((_, index) => whole(index * roundsBetween));
  return [
    `Median microseconds for a function of 100 instructions, warm\n\n${markdownTable(['to assembly', 'to its first call', 'ratio'], [times])}`,
    `Resident megabytes as it is compiled, called and freed\n\n${markdownTable(['rounds', ...rounds], [['megabytes', ...megabytes.map(whole)]])}`,
  ];
}
