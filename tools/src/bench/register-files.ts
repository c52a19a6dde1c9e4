/** What a wide register file with groups costs, over one of 16 registers with and without them. */
import { allocate } from '@placement/allocate';
import { ALLOCATORS } from '@placement/compiler';
import { type Allocator, type Machine, parseProblem, Problem, ProblemBuilder, Role } from '@placement/contracts';
import { decimal, markdownTable, median, whole } from './table.js';
import { cpuMilliseconds } from './usage.js';

const INSTRUCTIONS = 10_000;
const BLOCK_LENGTH = 20;
const ROUNDS_A_REPEAT = 3;
const WARMING_ROUNDS = 4;
/** How many values are live, over how many registers there are. */
const PRESSURES = [0.75, 1.25];
/** What a fetch and a store add to the values that wait. */
const PASSING_VALUES = 6;

const PLAIN = 'machine plain { class v:4(v0..v15) }';
const gpuWith = (count: number): string => `machine gpu${count} {
  class v:4(v0..v${count - 1})
  class two:8(d0..d${count / 2 - 1}(v0..v${count - 1}))
  class four:16(q0..q${count / 4 - 1}(d0..d${count / 2 - 1}))
}`;

/**
 * A chain of blocks, of which each third is a loop. A tenth of the instructions fetch four values at two coordinates, and
 * a twentieth store four. Those are groups where the Machine has their classes, and else plain operands. The other
 * instructions read the oldest values, so that about `liveCount` are live at the most.
 */
function shaderFor(machine: Machine, liveCount: number): Problem {
  const builder = new ProblemBuilder('shader', []);
  const waiting: number[] = [];
  const results: number[] = [];
  const addOperands = (values: readonly number[], role: Role, groupClass = ''): void => {
    const [first] = values.map((value) => builder.addOperand(value, role));
    if (machine.classNamed(groupClass) >= 0) builder.addGroup(first, values.length, machine.classNamed(groupClass));
    if (role === Role.Def) waiting.push(...values);
  };
  const fresh = (count: number): number[] => Array.from({ length: count }, () => builder.addValue(0, 4));
  const blockCount = INSTRUCTIONS / BLOCK_LENGTH;
  for (let block = 0; block < blockCount; block++) {
    const isLoop = block % 3 === 1;
    builder.startBlock();
    for (let index = 1; index < BLOCK_LENGTH; index++) {
      builder.addInstruction(0);
      if (index === 5 || index === 11) {
        addOperands(fresh(4), Role.Def, 'four');
        addOperands(results.slice(-2), Role.Use, 'two');
      } else if (index === 18) addOperands(results.slice(-4), Role.Use, 'four');
      else {
        // An older value that a loop reads would live through all of it, and add to the pressure.
        const read = waiting.length + PASSING_VALUES < liveCount ? [] : waiting.splice(isLoop ? -2 : 0, 2);
        const inputs = [...results.slice(-1), ...read];
        results.push(...fresh(1));
        addOperands(results.slice(-1), Role.Def);
        addOperands(inputs, Role.Use);
      }
    }
    builder.addInstruction(0);
    if (isLoop) builder.addEdge(block);
    if (block + 1 < blockCount) builder.addEdge(block + 1);
  }
  return builder.build();
}

/** Gives microseconds an instruction. */
function timerOf(text: string, pressure: number, allocator: Allocator): () => number {
  const { machine } = parseProblem(text);
  const { columns } = shaderFor(machine, machine.classes[0].order.length * pressure);
  // A new Problem each time, so that no analysis that it has cached carries over.
  return () => (cpuMilliseconds(() => allocate(machine, new Problem(columns), { allocator })) * 1000) / INSTRUCTIONS;
}

export function registerFileTables(repeats: number): string[] {
  return PRESSURES.map((pressure) => {
    const rows = Object.entries(ALLOCATORS).map(([name, allocator]) => {
      const timers = [PLAIN, gpuWith(16), gpuWith(256)].map((text) => timerOf(text, pressure, allocator));
      const all = Array.from({ length: WARMING_ROUNDS + repeats * ROUNDS_A_REPEAT }, () =>
        timers.map((time) => time()),
      );
      const rounds = all
        .slice(WARMING_ROUNDS)
        .map(([plain, few, many]) => [plain, few, many, many / few, many / plain]);
      return [name, ...rounds[0].map((_, column) => decimal(median(rounds.map((round) => round[column]))))];
    });
    const title = `Microseconds of CPU time for each of ${whole(INSTRUCTIONS)} instructions, warm and verified`;
    const headings = ['allocator', '16 plain', '16 with groups', '256 with groups', '256 / 16', '256 / 16 plain'];
    return `${title}, with ${pressure} live values for each register\n\n${markdownTable(headings, rows)}`;
  });
}
