/** What `allocateRegisters` adds to `allocate`, and the fixed cost of a call: a JIT allocates many small functions. */
import { allocate, allocateRegisters, type Block, def, use } from '@placement/allocate';
import type { InstructionDescription, InstructionSet } from '@placement/allocate';
import { ALLOCATORS } from '@placement/compiler';
import { type Allocator, Machine, Problem } from '@placement/contracts';
import { HEURISTICS } from './compilers.js';
import { decimal, markdownTable, median, whole } from './table.js';
import { cpuMilliseconds } from './usage.js';

type Instruction = InstructionDescription<number>;

const SIZES = [100, 10_000];
const INSTRUCTIONS_A_ROUND = 20_000;
/** Many short rounds, so that a slow spell of the machine falls on both sides alike. */
const ROUNDS_A_REPEAT = 7;
const WARMING_ROUNDS = 10;
const BLOCK_LENGTH = 10;
/** Each value is read by the next instruction and by the one this far on, which is more than the registers hold. */
const REACH = 14;

const names = Array.from({ length: 12 }, (_, index) => `r${index}`);
const calleeSaved = names.slice(6).map((register) => ({ register, size: 8 as const }));
const machine = new Machine({
  name: 'twelve',
  classes: [{ name: 'int', size: 8, registers: names.map((name) => ({ name })), order: names, calleeSaved }],
});

const instructionSet: InstructionSet<Instruction, number> = {
  describe: (instruction) => instruction,
  assign: (instruction) => instruction,
  move: () => ({ name: 'move' }),
  spill: () => ({ name: 'spill' }),
  reload: () => ({ name: 'reload' }),
  jump: () => ({ name: 'jump' }),
  retarget: (branch) => branch,
};

/** A chain of blocks, in which each third is a loop and each fourth makes a call. */
function functionOf(size: number): Block<Instruction, number>[] {
  const blockCount = size / BLOCK_LENGTH;
  let latest = -1;
  const next = (call: boolean): Instruction => {
    const inputs = [latest, latest - REACH].filter((value) => value >= 0).map((value) => use(value));
    return { operands: [def(++latest, call ? { fixed: 'r0' } : 'reg'), ...inputs], call };
  };
  return Array.from({ length: blockCount }, (_, block) => {
    const body = Array.from({ length: BLOCK_LENGTH - 1 }, (_, index) => next(block % 4 === 2 && index === 4));
    const successors = block + 1 === blockCount ? [] : block % 3 === 1 ? [block, block + 1] : [block + 1];
    return { instructions: [...body, { operands: [use(latest)] }], successors };
  });
}

/** The Problem that the door makes of the blocks. They have no copy and no parameter, so `leave-ssa` changes nothing. */
function problemOf(blocks: Block<Instruction, number>[]): Problem {
  const seen: Problem[] = [];
  const allocator: Allocator = {
    name: 'witness',
    place(input) {
      seen.push(new Problem(structuredClone(input.problem.columns)));
      return ALLOCATORS.greedy.place(input);
    },
  };
  allocateRegisters({ machine, blocks, instructionSet, allocator });
  return seen[0];
}

/** Microseconds an instruction. */
interface Times {
  readonly door: number;
  readonly seam: number;
}

function timerOf(allocator: Allocator, size: number): () => Times {
  const blocks = functionOf(size);
  const { columns } = problemOf(blocks);
  const timed = (call: () => void): number => {
    const milliseconds = cpuMilliseconds(() => {
      for (let done = 0; done < INSTRUCTIONS_A_ROUND; done += size) call();
    });
    return (milliseconds * 1000) / INSTRUCTIONS_A_ROUND;
  };
  return () => ({
    door: timed(() => {
      const result = allocateRegisters({ machine, blocks, instructionSet, allocator });
      if (!result.ok) throw new Error(result.message);
    }),
    // A new Problem each time, so that no analysis that it has cached carries over.
    seam: timed(() => allocate(machine, new Problem(columns), { allocator })),
  });
}

export function libraryTables(repeats: number): string[] {
  const rows = HEURISTICS.map((name) => {
    const timers = SIZES.map((size) => timerOf(ALLOCATORS[name], size));
    const all = Array.from({ length: WARMING_ROUNDS + repeats * ROUNDS_A_REPEAT }, () => timers.map((time) => time()));
    const cells = SIZES.flatMap((_, index) => {
      const rounds = all.slice(WARMING_ROUNDS).map((round) => round[index]);
      const figures = [({ door }: Times) => door, ({ seam }: Times) => seam, ({ door, seam }: Times) => door / seam];
      return figures.map((figure) => median(rounds.map(figure)));
    });
    return [name, ...cells.map(decimal)];
  });
  const title = 'Microseconds of CPU time an instruction, warm and verified: `allocateRegisters` beside `allocate`';
  const headings = SIZES.flatMap((size) => [`allocateRegisters, ${whole(size)}`, 'allocate', 'ratio']);
  return [`${title}\n\n${markdownTable(['allocator', ...headings], rows)}`];
}
