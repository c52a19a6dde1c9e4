/** A selected function as text, for reading and for tests. A finished one is read as its assembly. */
import { type InstructionId, NONE, type Problem, type ValueId } from '@placement/contracts';
import { type Argument, Base, Kind } from './argument.js';
import type { Line } from './line.js';
import { Exit, type MachineFunction } from './machine-function.js';
import { Meaning, type Parameter } from './opcode.js';
import { withOffset } from './spell.js';

/** Each line is in the target's spelling, with values for registers and brackets for memory. */
export function dumpMachineFunction(selected: MachineFunction, registerNames: readonly string[]): string {
  const { problem, frame } = selected;
  const lifetimes = frame.lifetimes ?? new Map<never, never>();
  const text = [`function ${spell(problem.name)}`];
  frame.sizes.forEach((size, object) => {
    const offset = frame.incomingOffsets[object];
    text.push(
      `  object${object}: ${size} bytes, ${offset === NONE ? `align ${frame.aligns[object]}` : `incoming at ${offset}`}`,
    );
  });
  for (let block = 0; block < problem.blockCount; block++) {
    const values = (valueAt: (index: number) => number, count: number): string =>
      count === 0 ? '' : `(${Array.from({ length: count }, (_, at) => nameOf(problem, valueAt(at))).join(', ')})`;
    text.push(`block${block}${values((at) => problem.parameterOf(block, at), problem.parameterCount(block))}:`);
    for (const { object, starts } of lifetimes.get(block) ?? []) {
      text.push(`  object${object} ${starts ? 'starts' : 'ends'}`);
    }
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      const isJump = at === problem.terminatorOf(block) && selected.exits[block] === Exit.Jump;
      if (!isJump) text.push(`  ${dumpInstruction(selected, at, registerNames)}`);
    }
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      text.push(`  -> block${target}${values((at) => problem.argumentOf(edge, at), problem.parameterCount(target))}`);
    }
  }
  return `${text.join('\n')}\n`;
}

/** As `%sum = addq %b,%sum <- %a, %b`: what it defines, its lines, and what it reads. */
function dumpInstruction({ problem, lines }: MachineFunction, at: InstructionId, names: readonly string[]): string {
  const [defs, uses]: string[][] = [[], []];
  for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
    const fixed = problem.fixedRegisterOf(at, operand);
    const value = nameOf(problem, problem.valueOf(operand));
    (problem.isDef(operand) ? defs : uses).push(fixed === NONE ? value : `${value}:${names[fixed]}`);
  }
  const parts: string[] = [];
  for (let line = lines[at]; line !== undefined; line = line.next) parts.push(dumpLine(line, problem, at, names));
  const body = parts.join('; ') || problem.columns.opcodeNames[problem.opcodeOf(at)];
  return `${defs.length > 0 ? `${defs.join(', ')} = ` : ''}${body}${uses.length > 0 ? `  <- ${uses.join(', ')}` : ''}`;
}

function dumpLine({ opcode, args }: Line, problem: Problem, at: InstructionId, names: readonly string[]): string {
  const valueAt = (position: number): string => nameOf(problem, problem.valueOf(problem.firstOperand(at) + position));
  const nameRegister = (id: number): string => names[id] ?? `register${id}`;
  const dumpMemory = ({ base, id, index, mode, offset, symbol }: Argument): string => {
    const terms = [symbol, index === NONE ? '' : `${valueAt(index)}<${mode}>`];
    if (base === Base.Value) terms.unshift(valueAt(id));
    else if (base === Base.Register) terms.unshift(nameRegister(id));
    else if (base === Base.FrameObject) terms.unshift(`object${id}`);
    else if (base === Base.Outgoing) terms.unshift('outgoing');
    return `[${withOffset(terms.filter((term) => term !== '').join('+'), offset)}]`;
  };
  const dumpArgument = (argument: Argument, { view }: Parameter): string => {
    if (argument.kind === Kind.Operand) return valueAt(argument.id);
    if (argument.kind === Kind.Register) return view.names[argument.id] ?? nameRegister(argument.id);
    if (argument.kind === Kind.Immediate) return String(argument.wide ?? argument.offset);
    if (argument.kind === Kind.Symbol) return withOffset(argument.symbol, argument.offset);
    if (argument.kind === Kind.Label) return argument.id === NONE ? 'first edge' : `edge ${argument.id}`;
    return dumpMemory(argument);
  };
  const { texts, holes } = opcode.template;
  const filled = holes.map((hole, index) => dumpArgument(args[hole], opcode.parameters[hole]) + texts[index + 1]);
  const text = (texts[0] + filled.join('')).trim().replace(/\s*\n\s*/g, '; ');
  return opcode.meaning === Meaning.Assembly ? `assembly ${JSON.stringify(text)}` : text;
}

/** A name that isn't one word is quoted, so that it can pass for no other part of the text. */
function spell(name: string): string {
  return /^[\w.$~]+$/.test(name) ? name : JSON.stringify(name);
}

function nameOf(problem: Problem, value: ValueId): string {
  return `%${spell(problem.describeValue(value).slice(1))}`;
}
