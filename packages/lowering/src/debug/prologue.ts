/**
 * A breakpoint on a function goes where its prologue ends, and the parameters must be at home by then. A front end may
 * bring them there itself, as when it copies one to a variable that can be assigned. That code belongs to the prologue,
 * whichever line it was given.
 */
import { NONE } from '@placement/contracts';
import { type DebugInfo, type DebugSubject, type FunctionDebugInfo, locationAt, Op } from '@placement/ir';
import type { LocalId, SsaFunction, SsaOperand, StepId } from '@placement/ir';
import { operandOf } from './places.js';

/** How many of the entry block's instructions lead up to the last that brings a parameter home. */
export function prologueLength(info: DebugInfo, ssa: SsaFunction, debug: FunctionDebugInfo): number {
  const subprogram = info.scopes[debug.subprogram];
  const isParameter = ({ variable, inlinedAt }: DebugSubject): boolean =>
    inlinedAt === undefined && info.variables[variable].parameter !== undefined;
  const homes = new ParameterHomes(ssa, debug.homes.filter(isParameter));
  const bindingPoints = firstBindingPoints(debug.bindings.filter(isParameter));

  let length = 0;
  let isOpening = true;
  for (let step = ssa.firstStep(0), index = 0; step !== ssa.terminatorOf(0); step = ssa.next(step), index++) {
    if (ssa.isLifetimeMarker(step)) continue;
    const isReserve = ssa.opOf(step) === Op.Reserve;
    if (isReserve && !bindingPoints.has(index + 1)) continue;
    const id = locationAt(debug, ssa.positionOf(step));
    const { line = 0, column = 0 } = id === undefined ? {} : info.locations[id];
    const isOnFirstLine = line === 0 || (subprogram.kind === 'subprogram' && line === subprogram.line);
    const movesArgument = homes.follow(step);
    if (!isOnFirstLine && !movesArgument && !isReserve) break;
    isOpening &&= isOnFirstLine && column === 0;
    if (homes.isFilledBy(step, line > 0) || (isOpening && bindingPoints.has(index + 1))) length = index + 1;
  }
  return length;
}

function firstBindingPoints(bindings: FunctionDebugInfo['bindings']): Set<number> {
  const firsts = new Map(bindings.toReversed().map((binding) => [binding.variable, binding]));
  return new Set([...firsts.values()].flatMap(({ block, index }) => (block === 0 ? index : [])));
}

class ParameterHomes {
  /** The arguments, and what is computed from them. */
  private readonly carriers: Set<SsaOperand>;
  /** Locals that are a home, or point to one that is not in the frame, and have no value yet. */
  private readonly undefinedLocals = new Set<LocalId>();
  /** For each address within a home in memory: the home's own, and the distance from it. */
  private readonly addresses = new Map<SsaOperand, { readonly home: LocalId; readonly offset: number }>();
  /** By home in memory. */
  private readonly writtenOffsets = new Map<LocalId, Set<number>>();

  constructor(
    private readonly ssa: SsaFunction,
    homes: FunctionDebugInfo['homes'],
  ) {
    this.carriers = new Set(ssa.parameters);
    for (const { place } of homes) {
      const home = operandOf(place);
      if (typeof home !== 'number' || this.carriers.has(home)) continue;
      this.undefinedLocals.add(home);
      if (place.kind === 'value') continue;
      this.addresses.set(home, { home, offset: 0 });
      this.writtenOffsets.set(home, new Set());
    }
  }

  /** Says whether the instruction does no more than to hand an argument on, or to find a part of a home. */
  follow(step: StepId): boolean {
    const { ssa } = this;
    if (ssa.opOf(step) === Op.Address && ssa.indexOf(step) === NONE) {
      const base = this.addresses.get(ssa.baseOf(step));
      if (base) this.addresses.set(ssa.result(step), { home: base.home, offset: base.offset + ssa.offsetOf(step) });
      if (base) return true;
    }
    const isOpaque = ssa.opOf(step) === Op.Call || ssa.opOf(step) === Op.Assembly;
    if (isOpaque || !ssa.argumentsOf(step).some((each) => this.carriers.has(each))) return false;
    for (const result of ssa.resultsOf(step)) this.carriers.add(result);
    return true;
  }

  isFilledBy(step: StepId, hasLine: boolean): boolean {
    const { ssa } = this;
    const op = ssa.opOf(step);
    const firstDefs = ssa.resultsOf(step).filter((result) => this.undefinedLocals.delete(result));
    if (firstDefs.length > 0) return op !== Op.Reserve;
    const writes = op === Op.Store || (op === Op.Intrinsic && ssa.intrinsicOf(step) === 'memcpy');
    const address = writes ? this.addresses.get(ssa.addressOf(step)) : undefined;
    const written = address && this.writtenOffsets.get(address.home);
    if (address === undefined || written === undefined || written.has(address.offset)) return false;
    // A front end that gives such a store no line knows where its prologue ends. Its later stores are statements.
    if (!hasLine) this.writtenOffsets.delete(address.home);
    written.add(address.offset);
    return hasLine;
  }
}
