/** What can be read off the code of `O3` and of llc without running it, on either target. */
import { run } from '../system/commands.js';
import type { Target } from '../system/toolchain.js';
import { llcBuild, ourBuild } from './builds.js';
import { announce, type Benchmark } from './compilers.js';
import { type Column, programTable, ratioColumn, whole } from './table.js';

/** The bytes by which a disassembled instruction moves the stack pointer down. */
export function stackTakenBy(instruction: string): number {
  if (/^push\s+%r(?:ax|bx|bp|1[2-5])$/.test(instruction)) return 8;
  const [, amount, shift] =
    /^sub\s+\$(\w+),%rsp$/.exec(instruction) ??
    /^sub\s+sp, sp, #(\w+)(, lsl #12)?/.exec(instruction) ??
    /\[sp, #-(\w+)\]!$/.exec(instruction) ??
    [];
  return Number(amount ?? 0) * (shift === undefined ? 1 : 4096);
}

/** The bytes that a function's instructions take from the stack. */
export function frameOf(instructions: readonly string[]): number {
  const text = instructions
    .join('\n')
    // A loop that probes each page stands for one subtraction, down to where it ends.
    .replaceAll(/lea +-(\w+)\(%rsp\),%\w+\nsub +\$0x1000,%rsp/g, (_, bytes: string) => `sub $${bytes},%rsp`)
    .replaceAll(/(?:^\w+\tx16, .*\n)+ldr\txzr, \[sp\]\nsub\tsp, sp, #0x1, lsl #12/gm, (loop) => {
      const parts = [...loop.matchAll(/^\w+\tx16, .*?#(\w+)(?:, lsl #(\d+))?/gm)];
      return `sub\tsp, sp, #${parts.reduce((sum, [, part, shift = 0]) => sum + Number(part) * 2 ** Number(shift), 0)}`;
    });
  // A prologue may stand on several paths, and still takes its bytes once.
  return [...new Set(text.split('\n'))].reduce((sum, instruction) => sum + stackTakenBy(instruction), 0);
}

/** The callee-saved registers that the functions save, by objdump's listing of their call frames. */
export function savesIn(callFrames: string): number {
  // Calls alone decide whether AArch64's frame record is saved.
  const SAVE = /DW_CFA_offset\w*: r(\d+) \((?!x29|x30|rip)/g;
  const functions = callFrames.split(/ FDE cie=/).slice(1);
  return functions.reduce((sum, text) => sum + new Set([...text.matchAll(SAVE)].map(([, id]) => id)).size, 0);
}

function readObject(object: string, target: Target): { instructions: number; frames: number; saves: number } {
  const listing = run([`${target}-linux-gnu-objdump`, '--disassemble', '--no-show-raw-insn', '--no-addresses', object]);
  const functions = listing
    .split(/^<.*>:$/m)
    .map((body) => [...body.matchAll(/^\t(?!nop)(.*\S)/gm)].map(([, instruction]) => instruction));
  return {
    instructions: functions.flat().length,
    frames: functions.reduce((sum, body) => sum + frameOf(body), 0),
    saves: savesIn(run([`${target}-linux-gnu-objdump`, '--dwarf=frames', object])),
  };
}

/** llc remarks on each loop too, and those counts are part of its function's. */
export function editsInRemarks(remarks: string): { spills: number; reloads: number } {
  const ofFunctions = remarks.split(/^--- /m).filter((remark) => /^Name: +SpillReloadCopies$/m.test(remark));
  const total = (count: RegExp) => ofFunctions.reduce((sum, remark) => sum + Number(count.exec(remark)?.[1] ?? 0), 0);
  return { spills: total(/NumSpills: +'(\d+)'/), reloads: total(/NumReloads: +'(\d+)'/) };
}

export function staticTables(benchmarks: readonly Benchmark[]): string[] {
  const rows = benchmarks.map((benchmark) => {
    const { program, target } = benchmark;
    announce(`the static code for ${program}`);
    const { object, statistics } = ourBuild(benchmark, { profile: 'O3' });
    const total = (edit: 'spills' | 'reloads'): number =>
      statistics.functions.reduce((sum, counts) => sum + counts[edit], 0);
    const llc = llcBuild(benchmark);
    return {
      program,
      ours: { ...readObject(object, target), spills: total('spills'), reloads: total('reloads') },
      llc: { ...readObject(llc.object, target), ...editsInRemarks(llc.remarks) },
    };
  });
  type Row = (typeof rows)[number];
  const both = (figure: keyof Row['ours']): Column<Row>[] => [
    { heading: figure, value: (row) => row.ours[figure], format: whole },
    { heading: `llc's`, value: (row) => row.llc[figure], format: whole },
  ];
  return [
    programTable<Row>('The code of O3 beside llc -O2', rows, [
      ratioColumn('instructions / llc', (row) => row.ours.instructions / row.llc.instructions),
      ratioColumn('frames / llc', (row) => row.ours.frames / row.llc.frames),
      ...both('spills'),
      ...both('reloads'),
      ...both('saves'),
      ratioColumn('spills / llc', ({ ours, llc }) => ours.spills / llc.spills),
      ratioColumn('spills and saves / llc', ({ ours, llc }) => (ours.spills + ours.saves) / (llc.spills + llc.saves)),
    ]),
  ];
}
