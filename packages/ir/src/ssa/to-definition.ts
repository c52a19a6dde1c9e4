import { NONE } from '@placement/contracts';
import type { Instruction, Terminator } from '../instructions.js';
import type { Block, FunctionDefinition } from '../module.js';
import { type BlockId, isLocal, type Operand, type SsaOperand } from '../operands.js';
import { type Fields, type Layout, LAYOUTS, LISTS, type Step, TRAITS } from './layouts.js';
import { conversionOf, isBinary, isCall, Op, operatorOf } from './ops.js';
import type { SsaFunction } from './ssa-function.js';
import type { StepId } from './step-table.js';

const KINDS = Object.keys(LAYOUTS) as Step['kind'][];
const WITH_RESULTS = [
  Op.Call,
  Op.Invoke,
  Op.Intrinsic,
  Op.TargetIntrinsic,
  Op.Assembly,
  Op.AssemblyJump,
  Op.LandingPad,
];

/** The function as plain objects. Locals and blocks keep their ids, and each block must end in a terminator. */
export function toDefinition(ssa: SsaFunction): FunctionDefinition {
  const definition: FunctionDefinition = {
    ...ssa.header,
    signature: ssa.signature,
    parameters: ssa.parameters.slice(),
    locals: Array.from({ length: ssa.localCount }, (_, local) => ({
      name: ssa.nameOf(local),
      type: ssa.typeOf(local),
      mutable: ssa.isMutable(local),
    })),
    blocks: Array.from({ length: ssa.blockCount }, (_, block) => toBlock(ssa, block)),
    debug: ssa.debug,
  };
  if (ssa.debug === undefined) delete definition.debug;
  return definition;
}

export function toOperand(ssa: SsaFunction, operand: SsaOperand): Operand {
  return isLocal(operand) ? operand : ssa.constantOf(operand);
}

function toBlock(ssa: SsaFunction, block: BlockId): Block {
  const steps: Step[] = [];
  for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) steps.push(toStep(ssa, step));
  const terminator = steps.pop() as Terminator;
  const phis = steps.filter((step) => step.kind === 'phi');
  return { name: ssa.blockName(block), phis, instructions: steps.slice(phis.length) as Instruction[], terminator };
}

function toStep(ssa: SsaFunction, step: StepId): Step {
  const op = ssa.opOf(step);
  const kind = KINDS.find((each) => LAYOUTS[each].op === op) ?? (isBinary(op) ? 'binary' : 'convert');
  const layout: Layout = LAYOUTS[kind];
  const fields: Fields = { kind, position: ssa.positionOf(step) };
  if (typeof layout.op === 'string') fields[layout.op] = isBinary(op) ? operatorOf(op) : conversionOf(op);
  if (WITH_RESULTS.includes(op)) fields.results = ssa.resultsOf(step);
  else if (ssa.result(step) !== NONE) fields.result = ssa.result(step);
  const operands = ssa.argumentsOf(step).map((operand) => toOperand(ssa, operand));
  if (isCall(op)) operands.push(toOperand(ssa, ssa.calleeOf(step)));
  const targets = ssa.targetsOf(step);
  dealOut(operands, fields, layout.operands);
  dealOut(targets, fields, layout.targets);
  if (op === Op.Switch) fields.cases = targets.map((target, index) => ({ value: ssa.caseOf(step, index + 1), target }));
  layout.details?.forEach((name, index) => (fields[name] = ssa.detail(step, index)));
  if (op === Op.Call) fields.tail = fields.returnsTwice = false;
  if (op === Op.Reserve && ssa.nearCanaryOf(step) > 0) fields.nearCanary = ssa.nearCanaryOf(step);
  for (const { name, trait } of TRAITS) if (ssa.hasTrait(step, trait)) fields[name] = true;
  return fields as unknown as Step;
}

/** Takes the items that it deals from the list. */
function dealOut(items: unknown[], fields: Fields, names: readonly string[] = []): void {
  const listLength = items.length - names.length + 1;
  for (const name of names) fields[name] = LISTS.includes(name) ? items.splice(0, listLength) : items.shift();
}
