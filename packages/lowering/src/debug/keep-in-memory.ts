/**
 * Gives each local that holds a source variable a cell in the frame. Each def stores to the cell and each use loads
 * from it, so the variable has one home however often it is assigned, is there even if nothing reads it, and can be
 * changed by a debugger.
 *
 *     %total = add %total, 1      ==>      %old = load %cell;  %total = add %old, 1;  store %cell, %total
 *
 * A local that has one def and fits a register needs none of that. It is a *resident*: selection makes its cell the slot
 * of its value. A narrow one, whose upper bits may be anything, has for its cell a resident that is its extension.
 */
import { newBytes, newIntegers, NONE } from '@placement/contracts';
import { bytesOf, isCall, isLocal, Op, type SsaFunction, type SsaOperand, type StepId, StepTrait } from '@placement/ir';
import type { BlockId, DebugBinding, DebugHome, FunctionDebugInfo, LocalId } from '@placement/ir';
import { Builder } from '../passes/builder.js';
import type { Draft } from '../passes/draft.js';
import { ownsItsTargets } from '../passes/flow/own-edges.js';
import { isCommon } from '../passes/legalise/legal-types.js';
import { frameAddressesOf } from './frame-addresses.js';
import { PinnedBindings } from './pinned-bindings.js';
import { operandOf, withOperand } from './places.js';

/** No source line has it, so no breakpoint comes before the code that does. */
const NO_POSITION = -1;

export function keepVariablesInMemory(draft: Draft, optimise: boolean): void {
  const { ssa } = draft;
  if (ssa.debug === undefined) return;
  // Optimisation replaces locals, and so does the merging of several indirect jumps.
  if (!optimise && ssa.countMade(Op.IndirectJump) < 2) draft.residents = findResidents(ssa, ssa.debug);
  new Cells(draft).rewrite(ssa.debug);
}

function findResidents(ssa: SsaFunction, { homes, bindings }: FunctionDebugInfo): Uint8Array {
  // Each may yet get an extension.
  const residents = newBytes(ssa.localCount * 2);
  const places = [...homes, ...bindings].map(({ place }) => place);
  for (const place of places) {
    const local = operandOf(place);
    if (typeof local === 'number' && !ssa.isMutable(local) && isCommon(ssa.typeOf(local))) residents[local] = 1;
  }
  for (const place of places)
    if (place.kind === 'value' && place.addend !== 0 && isLocal(place.value)) residents[place.value] = 0;
  // These may stand for a place in the frame, which has no def.
  ssa.signature.parameters.forEach(({ passing }, index) => {
    if (passing.kind === 'stackCopy' || passing.kind === 'byValue') residents[ssa.parameters[index]] = 0;
  });
  for (let step = 0; step < ssa.stepCount; step++) {
    if (ssa.opOf(step) === Op.Reserve) residents[ssa.result(step)] = 0;
    // The extension of such a result would need a def on each edge.
    else if (ssa.opOf(step) === Op.AssemblyJump) for (const result of ssa.resultsOf(step)) residents[result] = 0;
  }
  return residents;
}

class Cells extends Builder {
  private readonly frameAddresses = frameAddressesOf(this.ssa);
  /** By local of the input. */
  private readonly cells = newIntegers(this.ssa.localCount).fill(NONE);
  private readonly atStart = [0];

  rewrite({ subprogram, marks, homes, bindings }: FunctionDebugInfo): void {
    const { ssa, writer } = this;
    const pinned = new PinnedBindings(ssa);
    const first = ssa.firstStep(0);
    writer.before(first).position = NO_POSITION;
    ssa.debug = {
      subprogram,
      marks,
      homes: homes.map((home) => this.inCell(home)),
      bindings: bindings.map((binding) => this.inCell(binding)),
    };
    if (ssa.localCount === this.cells.length) return;
    for (const parameter of ssa.parameters) this.storeInCell(parameter);
    for (let block = 0; block < ssa.blockCount; block++) this.rewriteFrom(block === 0 ? first : this.storePhis(block));
    for (let block = 1; block < ssa.blockCount; block++) this.loadPhiInputs(block);
    for (let block = 0; block < ssa.blockCount; block++) this.storeOnEdges(ssa.terminatorOf(block));
    pinned.restore();
  }

  private inCell<Subject extends DebugHome | DebugBinding>(subject: Subject): Subject {
    const { ssa, cells } = this;
    const { place } = subject;
    const local = operandOf(place);
    if (place.kind === 'nothing' || typeof local !== 'number') return subject;
    const { residents } = this.draft;
    if (residents?.[local] === 1) {
      if (this.bitsOf(local) >= 32) return subject;
      residents[local] = 0;
      residents[(cells[local] = ssa.addLocal('i32'))] = 1;
    }
    if (this.isExtended(local)) return { ...subject, place: withOperand(place, cells[local]) };
    if (place.kind === 'value' ? place.addend !== 0 : this.frameAddresses.has(local)) return subject;
    // A collector finds a reference in a value's slot, but not in a frame object.
    if (ssa.typeOf(local) === 'ref') return subject;
    if (cells[local] === NONE) cells[local] = this.writer.reserve(Math.ceil(bytesOf(ssa.typeOf(local)) / 8) * 8, 8);
    const offsets = place.kind === 'value' ? this.atStart : [0, ...place.offsets];
    return { ...subject, place: { kind: 'memory', address: cells[local], offsets } };
  }

  private isExtended(local: LocalId): boolean {
    return this.cells[local] !== NONE && this.typeOf(this.cells[local]) === 'i32';
  }

  /** Gives the block's first instruction. */
  private storePhis(block: BlockId): StepId {
    const { ssa } = this;
    const first = ssa.afterPhis(block);
    this.writer.before(first).position = NO_POSITION;
    for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi))
      this.storeInCell(ssa.result(phi));
    return first;
  }

  private rewriteFrom(first: StepId): void {
    const { ssa, writer } = this;
    for (let step = first; step !== NONE; step = writer.following) {
      const isLeaving = ssa.hasTrait(step, StepTrait.MustTail);
      const count = ssa.operandCount(step);
      writer.before(step);
      for (let turn = 0; turn < count; turn++) {
        // A callee stands last, but is loaded first.
        const index = isCall(ssa.opOf(step)) ? (turn + count - 1) % count : turn;
        if (!isLeaving || !this.isResultAddress(ssa.operand(step, index))) this.loadFromCell(step, index);
      }
      // Nothing may come between such a call and its return.
      if (isLeaving || ssa.next(step) === NONE) return;
      writer.after(step);
      for (let index = 0; index < ssa.resultCount(step); index++) this.storeInCell(ssa.resultAt(step, index));
    }
  }

  private storeOnEdges(terminator: StepId): void {
    const { ssa, writer } = this;
    if (!ownsItsTargets(ssa.opOf(terminator))) return;
    for (const edge of ssa.opOf(terminator) === Op.Invoke ? [ssa.normalOf(terminator)] : ssa.targetsOf(terminator)) {
      writer.before(ssa.firstStep(edge)).position = ssa.positionOf(terminator);
      for (const result of ssa.resultsOf(terminator)) this.storeInCell(result);
    }
  }

  /** The selector must see that a tail call hands on the function's own. */
  private isResultAddress(operand: SsaOperand): boolean {
    const { ssa } = this;
    if (!isLocal(operand) || ssa.isMutable(operand)) return false;
    const index = ssa.parameters.indexOf(operand);
    return index >= 0 && ssa.signature.parameters[index].passing.kind === 'resultAddress';
  }

  private loadPhiInputs(block: BlockId): void {
    const { ssa } = this;
    for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      for (let way = 0; way < ssa.targetCount(phi); way++) {
        this.writer.before(ssa.terminatorOf(ssa.target(phi, way)));
        this.loadFromCell(phi, way);
      }
    }
  }

  private loadFromCell(step: StepId, index: number): void {
    const operand = this.ssa.operand(step, index);
    if (!isLocal(operand) || this.cells[operand] === NONE) return;
    const [type, cell] = [this.typeOf(operand), this.cells[operand]];
    this.ssa.setOperand(
      step,
      index,
      this.isExtended(operand) ? this.resize(cell, type) : this.load(type, cell, 'plain'),
    );
  }

  private storeInCell(local: LocalId): void {
    if (this.isExtended(local)) this.ssa.setOperand(this.writer.blank(Op.Zext, this.cells[local], 1), 0, local);
    else if (this.cells[local] !== NONE) this.store(this.cells[local], local, 'plain');
  }
}
