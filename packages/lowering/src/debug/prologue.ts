/**
 * A breakpoint on a function goes where its prologue ends, and the parameters must be at home by then. A front end may
 * bring them there itself, as when it copies one to a variable that can be assigned. That code belongs to the prologue,
 * whichever line it was given.
 */
import { forEachResult, locationAt, replaceOperands } from '@placement/ir';
import type { DebugInfo, DebugSubject, FunctionDebugInfo, FunctionDefinition, Instruction } from '@placement/ir';
import type { LocalId, Operand } from '@placement/ir';
import { operandOf } from './variable-tracker.js';

/** How many of the entry block's instructions lead up to the last that brings a parameter home. */
export function prologueLength(info: DebugInfo, definition: FunctionDefinition, debug: FunctionDebugInfo): number {
  const subprogram = info.scopes[debug.subprogram];
  const isParameter = ({ variable, inlinedAt }: DebugSubject): boolean =>
    inlinedAt === undefined && info.variables[variable].parameter !== undefined;
  const homes = new ParameterHomes(definition, debug.homes.filter(isParameter));
  const bindingPoints = firstBindingPoints(debug.bindings.filter(isParameter));

  let length = 0;
  let isOpening = true;
  for (const [index, instruction] of definition.blocks[0].instructions.entries()) {
    if (instruction.kind === 'reserve' && !bindingPoints.has(index + 1)) continue;
    const id = locationAt(debug, instruction.position);
    const { line = 0, column = 0 } = id === undefined ? {} : info.locations[id];
    const isOnFirstLine = line === 0 || (subprogram.kind === 'subprogram' && line === subprogram.line);
    const movesArgument = homes.follow(instruction);
    if (!isOnFirstLine && !movesArgument && instruction.kind !== 'reserve') break;
    isOpening &&= isOnFirstLine && column === 0;
    if (homes.isFilledBy(instruction, line > 0) || (isOpening && bindingPoints.has(index + 1))) length = index + 1;
  }
  return length;
}

function firstBindingPoints(bindings: FunctionDebugInfo['bindings']): Set<number> {
  const firsts = new Map(bindings.toReversed().map((binding) => [binding.variable, binding]));
  return new Set([...firsts.values()].flatMap(({ block, index }) => (block === 0 ? index : [])));
}

class ParameterHomes {
  /** The arguments, and what is computed from them. */
  private readonly carriers: Set<Operand>;
  /** Locals that are a home, or point to one that is not in the frame, and have no value yet. */
  private readonly undefinedLocals = new Set<Operand | undefined>();
  /** For each address within a home in memory: the home's own, and the distance from it. */
  private readonly addresses = new Map<Operand, { readonly home: Operand; readonly offset: number }>();
  /** By home in memory. */
  private readonly writtenOffsets = new Map<Operand, Set<number>>();

  constructor({ parameters }: FunctionDefinition, homes: FunctionDebugInfo['homes']) {
    this.carriers = new Set(parameters);
    for (const { place } of homes) {
      const home = operandOf(place);
      if (home === undefined || this.carriers.has(home)) continue;
      this.undefinedLocals.add(home);
      if (place.kind === 'value') continue;
      this.addresses.set(home, { home, offset: 0 });
      this.writtenOffsets.set(home, new Set());
    }
  }

  /** Says whether the instruction does no more than to hand an argument on, or to find a part of a home. */
  follow(instruction: Instruction): boolean {
    if (instruction.kind === 'address' && instruction.index === undefined) {
      const base = this.addresses.get(instruction.base);
      if (base) this.addresses.set(instruction.result, { ...base, offset: base.offset + instruction.offset });
      if (base) return true;
    }
    if (instruction.kind === 'call' || !operandsOf(instruction).some((each) => this.carriers.has(each))) return false;
    forEachResult(instruction, (result) => this.carriers.add(result));
    return true;
  }

  isFilledBy(instruction: Instruction, hasLine: boolean): boolean {
    let isFirstDef = false;
    forEachResult(instruction, (result: LocalId) => (isFirstDef = this.undefinedLocals.delete(result) || isFirstDef));
    if (isFirstDef) return instruction.kind !== 'reserve';
    const address = this.addresses.get(destinationOf(instruction) ?? -1);
    const written = address && this.writtenOffsets.get(address.home);
    if (address === undefined || written === undefined || written.has(address.offset)) return false;
    // A front end that gives such a store no line knows where its prologue ends. Its later stores are statements.
    if (!hasLine) this.writtenOffsets.delete(address.home);
    written.add(address.offset);
    return hasLine;
  }
}

function destinationOf(instruction: Instruction): Operand | undefined {
  if (instruction.kind === 'store') return instruction.address;
  return instruction.kind === 'intrinsic' && instruction.name === 'memcpy' ? instruction.arguments[0] : undefined;
}

function operandsOf(instruction: Instruction): Operand[] {
  const operands: Operand[] = [];
  // It works on a copy, since the module may be frozen.
  const copy =
    'arguments' in instruction ? { ...instruction, arguments: [...instruction.arguments] } : { ...instruction };
  replaceOperands(copy, (operand) => operands[operands.push(operand) - 1]);
  return operands;
}
