import { NONE } from '@placement/contracts';
import type { FunctionDefinition } from '../module.js';
import type { BlockId, LocalId, Operand, SsaOperand } from '../operands.js';
import { isFloat, isVector } from '../types.js';
import { type Fields, type Layout, LAYOUTS, type Step, TRAITS } from './layouts.js';
import { OP_NAMED } from './ops.js';
import { SsaFunction } from './ssa-function.js';

/**
 * The function in columns. Locals and blocks keep their ids, and steps are numbered in order. Only the definition's
 * shape must be valid.
 */
export function toSsa(definition: FunctionDefinition): SsaFunction {
  const { locals, blocks } = definition;
  const ssa = new SsaFunction(definition, locals.length + blocks.length * 3);
  ssa.parameters = definition.parameters.slice();
  ssa.debug = definition.debug;
  for (const { type, name, mutable } of locals) ssa.addLocal(type, name, mutable);
  for (const { name, phis, instructions, terminator } of blocks) {
    const block = ssa.addBlock(name);
    for (const step of [...phis, ...instructions, terminator]) append(ssa, block, step);
  }
  return ssa;
}

function append(ssa: SsaFunction, block: BlockId, given: Step): void {
  const fields = given as unknown as Fields;
  const layout: Layout = LAYOUTS[given.kind];
  const op = typeof layout.op === 'string' ? OP_NAMED[fields[layout.op] as keyof typeof OP_NAMED] : layout.op;
  const results = 'results' in given ? given.results : itemsOf<LocalId>(fields, ['result']);
  const operands = itemsOf<Operand>(fields, layout.operands);
  const targets = itemsOf<BlockId>(fields, layout.targets);
  if (given.kind === 'switch') {
    // The validator refuses a switch on a float, a vector or no local, so any type does for its cases.
    const input = inColumns(ssa, given.value);
    const type = input < ssa.localCount ? ssa.typeOf(input) : 'i64';
    for (const { value, target } of given.cases) {
      operands.push({ kind: 'integer', type: isFloat(type) || isVector(type) ? 'i64' : type, value });
      targets.push(target);
    }
  }
  const moreResults = Math.max(results.length - 1, 0);
  const step = ssa.addStep(op, given.position, results.at(0) ?? NONE, operands.length, targets.length, moreResults);
  ssa.insert(step, block, NONE);
  results.forEach((result, index) => ssa.setResult(step, index, result));
  operands.forEach((operand, index) => ssa.setOperand(step, index, inColumns(ssa, operand)));
  targets.forEach((target, index) => ssa.setTarget(step, index, target));
  layout.details?.forEach((field, index) => ssa.setDetail(step, index, fields[field]));
  if (given.kind === 'reserve') ssa.setNearCanary(step, given.nearCanary ?? 0);
  for (const { name, trait } of TRAITS) if (fields[name]) ssa.setTraits(step, ssa.traitsOf(step) | trait);
}

function inColumns(ssa: SsaFunction, operand: Operand): SsaOperand {
  return typeof operand === 'number' ? operand : ssa.constant(operand);
}

/** `flatMap` would take most of the conversion's time. */
function itemsOf<Item>(fields: Fields, names: readonly string[] = []): Item[] {
  let items: Item[] = [];
  for (const name of names) {
    const field = fields[name] as Item | Item[] | undefined;
    if (Array.isArray(field)) items = items.concat(field);
    else if (field !== undefined) items.push(field);
  }
  return items;
}
