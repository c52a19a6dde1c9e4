/** Allocates each function, and writes its assembly. */
import { type AllocatedCode, allocateRegisters, type InstructionSet, type Location } from '@placement/allocate';
import type { RegisterLocation, SlotLocation } from '@placement/allocate';
import type { Allocator } from '@placement/contracts';
import { arm } from './machine.js';
import type { Program, Value } from './program.js';
import { type Instruction, select } from './select.js';

/** The arguments of calls lie at the stack pointer, and the spill area above them. */
const OUTGOING_BYTES = 8;
const MOVES: Readonly<Record<string, string>> = { r: 'mov', s: 'vmov.f32', d: 'vmov', q: 'vmov' };

function move(to: RegisterLocation, from: RegisterLocation): string {
  if (to.class === 'pair') return to.madeOf.map((half, index) => move(half, from.madeOf[index])).join('; ');
  return `${MOVES[to.class]} ${to.name}, ${from.name}`;
}

/** Pairs and quads go in halves, which reach further from the stack pointer. `frame` is the frame's size. */
function access(kind: 'ldr' | 'str', register: RegisterLocation, slot: SlotLocation, offset = 0): string {
  if (register.class === 'pair' || register.class === 'q') {
    const halfSize = register.class === 'q' ? 8 : 4;
    return register.madeOf.map((half, index) => access(kind, half, slot, index * halfSize)).join('; ');
  }
  const area = slot.area === 'arguments' ? 'frame' : OUTGOING_BYTES;
  return `${register.class === 'r' ? '' : 'v'}${kind} ${register.name}, [sp, #${area} + ${slot.offset + offset}]`;
}

function fill(text: string, locations: readonly Location[]): string {
  return text.replace(/\$(\d)(?:\.(\d))?/g, (_, operand: string, half: string | undefined) => {
    const location = locations[Number(operand)];
    return half !== undefined && location.kind === 'register' ? location.madeOf[Number(half)].name : location.name;
  });
}

const instructionSet: InstructionSet<Instruction, Value> = {
  describe: ({ description }) => description ?? {},
  describeValue: (value) => ({ name: value.name, class: value.class, rematerialisable: value.isConstant }),
  assign: (instruction, locations) => ({ ...instruction, text: fill(instruction.text, locations) }),
  // None of these three may write the flags.
  move: (to, from) => ({ text: move(to, from) }),
  spill: (to, from) => ({ text: access('str', from, to) }),
  reload: (to, from) => ({ text: access('ldr', to, from) }),
  jump: (block) => ({ text: 'b', targets: [block] }),
  retarget: (branch, successor, block) => ({ ...branch, targets: branch.targets?.with(successor, block) }),
};

/** The program's entry is called `name`. */
export function compile(program: Program, name: string, allocator: Allocator): string {
  const nameOf = (index: number): string => (index === 0 ? name : `${name}_${index}`);
  const functions = program.map((source, index) => {
    const blocks = source.map((operations) => ({
      instructions: operations.flatMap((operation) => select(operation, nameOf)),
      successors: operations.at(-1)?.targets,
    }));
    const result = allocateRegisters({ name: nameOf(index), machine: arm, allocator, blocks, instructionSet });
    if (!result.ok) throw new Error(result.message);
    return write(nameOf(index), result);
  });
  return functions.join('');
}

function write(
  name: string,
  { instructions, blockStarts, clobbered, slots }: AllocatedCode<Instruction, Value>,
): string {
  const saved = clobbered.filter((register) => arm.registers[arm.registerNamed(register)].isCalleeSaved);
  const words = [...saved.filter((register) => register.startsWith('r')), 'lr'];
  const doubles = saved.filter((register) => register.startsWith('d'));
  const savedBytes = words.length * 4 + doubles.length * 8;
  // The stack pointer stays a multiple of 8, which is all that these loads and stores need.
  const frame = Math.ceil((savedBytes + slots.size + OUTGOING_BYTES) / 8) * 8;
  const prologue = [
    `push {${words.join(', ')}}`,
    ...doubles.map((register) => `vpush {${register}}`),
    `sub sp, sp, #${frame - savedBytes}`,
  ];
  const epilogue = [
    `add sp, sp, #${frame - savedBytes}`,
    ...doubles.map((register) => `vpop {${register}}`).reverse(),
    `pop {${words.with(-1, 'pc').join(', ')}}`,
  ];
  const linesOf = ({ text, targets = [] }: Instruction): string[] => {
    if (targets.length > 0) return targets.map((block, index) => `${index === 0 ? text : 'b'} .L${name}.${block}`);
    return text === 'leave' ? epilogue : text.split('; ').filter(Boolean);
  };
  const indented = (lines: readonly string[]): string => lines.map((line) => `  ${line}\n`).join('');
  const body = blockStarts.map(
    (start, block) =>
      `.L${name}.${block}:\n${indented(instructions.slice(start, blockStarts[block + 1]).flatMap(linesOf))}`,
  );
  return `.set frame, ${frame}\n${name}:\n${indented(prologue)}${body.join('')}`;
}
