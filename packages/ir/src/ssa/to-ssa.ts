import { NONE } from '@placement/contracts';
import type { Call, Instruction, Phi, Switch, Terminator } from '../instructions.js';
import type { FunctionDefinition } from '../module.js';
import type { Operand, SsaOperand } from '../operands.js';
import { isFloat } from '../types.js';
import { OP_NAMED, StepTrait } from './ops.js';
import { SsaFunction } from './ssa-function.js';
import type { StepId } from './step-table.js';
import { StepWriter } from './step-writer.js';

/** Locals and blocks keep their ids, and steps are numbered in order. Only the definition's shape must be valid. */
export function toSsa(definition: FunctionDefinition): SsaFunction {
  const { locals, blocks } = definition;
  const ssa = new SsaFunction(definition, locals.length + blocks.length * 3);
  ssa.parameters = definition.parameters.slice();
  ssa.debug = definition.debug;
  for (const { type, name, mutable } of locals) ssa.addLocal(type, name, mutable);
  const copier = new StepCopier(ssa);
  for (const { name, phis, instructions, terminator } of blocks) {
    copier.atEnd(ssa.addBlock(name));
    for (let index = 0; index < phis.length; index++) copier.write(phis[index]);
    for (let index = 0; index < instructions.length; index++) copier.write(instructions[index]);
    copier.write(terminator);
  }
  return ssa;
}

class StepCopier extends StepWriter {
  write(step: Phi | Instruction | Terminator): StepId {
    this.position = step.position;
    switch (step.kind) {
      case 'address': {
        const index = step.index === undefined ? NONE : this.of(step.index);
        return this.address(step.result, this.of(step.base), index, step.scale, step.offset);
      }
      case 'load':
        return this.aligned(this.load(step.result, this.of(step.address), step.access), step.unaligned);
      case 'store':
        return this.aligned(this.store(this.of(step.address), this.of(step.value), step.access), step.unaligned);
      case 'compare':
        return this.compare(step.predicate, step.result, this.of(step.left), this.of(step.right));
      case 'binary':
        return this.binary(OP_NAMED[step.operator], step.result, this.of(step.left), this.of(step.right));
      case 'convert':
        return this.convert(OP_NAMED[step.conversion], step.result, this.of(step.value));
      case 'copy':
        return this.copy(step.result, this.of(step.value));
      case 'select':
        return this.select(step.result, this.of(step.condition), this.of(step.whenTrue), this.of(step.whenFalse));
      case 'call':
        return this.call(step.results, this.of(step.callee), this.all(step.arguments), step.signature, traitsOf(step));
      case 'intrinsic':
        return this.intrinsic(step.name, step.results, this.all(step.arguments));
      case 'phi':
        return this.phi(step.result, this.all(step.values), step.blocks);
      case 'jump':
        return this.jump(step.target);
      case 'branch':
        return this.branch(this.of(step.condition), step.whenTrue, step.whenFalse, step.probability);
      case 'return':
        return this.return(this.all(step.values));
      case 'switch':
        return this.writeSwitch(step);
      case 'indirectJump':
        return this.indirectJump(this.of(step.address), step.targets);
      case 'unreachable':
        return this.unreachable();
      case 'reserve':
        return this.reserve(step.result, step.size, step.align);
      case 'alloca':
        return this.alloca(step.result, this.of(step.size), step.align);
      case 'atomicUpdate': {
        const { operator, result, address, value, ordering, unaligned } = step;
        return this.aligned(this.atomicUpdate(operator, result, this.of(address), this.of(value), ordering), unaligned);
      }
      case 'compareExchange': {
        const [address, expected, replacement] = this.all([step.address, step.expected, step.replacement]);
        const exchange = this.compareExchange(step.result, address, expected, replacement, step.ordering);
        return this.aligned(exchange, step.unaligned);
      }
      case 'fence':
        return this.fence(step.ordering);
    }
  }

  private writeSwitch({ value, cases, otherwise }: Switch): StepId {
    const { ssa } = this;
    const input = this.of(value);
    // The validator refuses a switch on a float or on no local, so any type does for its cases.
    const given = input < ssa.localCount ? ssa.typeOf(input) : 'i64';
    const type = isFloat(given) ? 'i64' : given;
    const constants = cases.map((entry) => ssa.constant({ kind: 'integer', type, value: entry.value }));
    const targets = cases.map((entry) => entry.target);
    return this.switch(input, otherwise, constants, targets);
  }

  private aligned(step: StepId, unaligned: boolean | undefined): StepId {
    if (unaligned) this.ssa.setTraits(step, StepTrait.Unaligned);
    return step;
  }

  private of(operand: Operand): SsaOperand {
    return typeof operand === 'number' ? operand : this.ssa.constant(operand);
  }

  private all(operands: readonly Operand[]): SsaOperand[] {
    const all: SsaOperand[] = [];
    for (let index = 0; index < operands.length; index++) all.push(this.of(operands[index]));
    return all;
  }
}

function traitsOf({ tail, mustTail, returnsTwice, safepoint }: Call): StepTrait {
  return (
    (tail ? StepTrait.Tail : 0) |
    (mustTail ? StepTrait.MustTail : 0) |
    (returnsTwice ? StepTrait.ReturnsTwice : 0) |
    (safepoint ? StepTrait.Safepoint : 0)
  );
}
