/** Cuts llc's finished assembly into stretches, and tallies each by llc's own comments. No allocator is known here. */
import type { Dialect } from '../../lab/running/dialects.js';
import { addTally, emptyTally, type Tally } from './tally.js';

/** Instructions that always run together: no label is within them, and only the last may be a jump or a call. */
export interface Stretch extends Tally {
  readonly functionName: string;
  /** Counted from 0. */
  readonly firstLine: number;
}

export interface Code {
  /** Their bytes are kept as Latin-1. */
  readonly lines: readonly string[];
  readonly stretches: readonly Stretch[];
}

const FUNCTION_START = /-- Begin function (.*)$/;
const INSTRUCTION = /^\t[a-z{]/;
const LABEL = /^[^\s#/]/;
const DATA = /^\t\.(?:asci[iz]|file|ident)\b/;
const SLOT_ACCESS = /-(?:byte|size) (?:Folded )?(Spill|Reload)/;

/** Inline assembly is the same under each allocator, and may do anything, so it is in no stretch. */
export function readCode(assembly: Buffer, dialect: Dialect): Code {
  const lines = assembly.toString('latin1').split('\n');
  const stretches: Stretch[] = [];
  const [startOfInline, endOfInline] = ['APP', 'NO_APP'].map((mark) => `\t${dialect.comment}${mark}`);
  const saved = new Set<string>();
  let functionName: string | undefined;
  let open: Stretch | undefined;
  let isInline = false;
  lines.forEach((line, firstLine) => {
    if (isInline || line === startOfInline) {
      isInline = line !== endOfInline;
      open = undefined;
    } else if (functionName === undefined) {
      const name = DATA.test(line) ? undefined : FUNCTION_START.exec(line)?.[1];
      functionName = name && Buffer.from(name, 'latin1').toString();
      saved.clear();
    } else if (dialect.prefix?.test(line) || INSTRUCTION.test(line)) {
      if (open === undefined) stretches.push((open = { functionName, firstLine, ...emptyTally() }));
      if (dialect.prefix?.test(line)) return;
      const instruction = line.split(` ${dialect.comment} `, 1)[0].trim();
      tallyInstruction(open, instruction, line, dialect, saved);
      if (dialect.transfer.test(instruction)) open = undefined;
    } else if (line.endsWith('-- End function')) {
      functionName = open = undefined;
    } else if (LABEL.test(line)) {
      open = undefined;
    }
  });
  return { lines, stretches };
}

function tallyInstruction(tally: Tally, instruction: string, line: string, dialect: Dialect, saved: Set<string>): void {
  const access = SLOT_ACCESS.exec(line)?.[1];
  const pushed = dialect.saves?.push.exec(instruction)?.[1];
  // A register's first push saves it. A later one passes an argument.
  const isSave = pushed !== undefined && !saved.has(pushed);
  if (isSave) saved.add(pushed);
  tally.instructions++;
  if (access !== undefined && dialect.update?.test(instruction)) {
    tally.reloads++;
    tally.spills++;
  } else if (access === 'Spill' || isSave) tally.spills++;
  else if (access === 'Reload' || dialect.saves?.pop.test(instruction)) tally.reloads++;
  else if (dialect.move.test(instruction)) tally.moves++;
}

/** By function, with each stretch counted so many times. */
export function tallyFunctions({ stretches }: Code, timesOf: (index: number) => number): ReadonlyMap<string, Tally> {
  const tallies = new Map<string, Tally>();
  stretches.forEach((stretch, index) => {
    const sum = tallies.get(stretch.functionName) ?? emptyTally();
    tallies.set(stretch.functionName, addTally(sum, stretch, timesOf(index)));
  });
  return tallies;
}
