import type { DebugBinding, DebugHome, DebugInfo, FunctionDebugInfo } from '../debug/debug-info.js';
import { refuse } from '../errors.js';
import { Op } from '../ssa/ops.js';
import type { SsaFunction } from '../ssa/ssa-function.js';
import { spellName } from '../text/lexicon.js';
import { checkDebugInfoShape } from './check-debug-shape.js';
import { checkDebugTables } from './check-debug-tables.js';
import type { SymbolTable } from './symbol-table.js';

export function checkModuleDebugInfo(info: DebugInfo, symbols: SymbolTable): void {
  checkDebugTables(info, (_table, _id, reason) => symbols.fail(-1, reason));
  for (const { symbol } of info.globals) if (symbol !== undefined) symbols.resolve(symbol, -1);
}

/** Checks debug information that comes without a module. Throws a `ModuleError`. */
export function validateDebugInfo(info: DebugInfo): void {
  checkDebugInfoShape(info, refuse);
  checkDebugTables(info, (_table, _id, reason) => refuse(reason));
}

export function checkFunctionDebugInfo(
  info: DebugInfo | undefined,
  ssa: SsaFunction,
  { subprogram, marks, homes, bindings }: FunctionDebugInfo,
  symbols: SymbolTable,
): void {
  const { position } = ssa.header;
  const subject = `@${spellName(ssa.header.name)}`;
  if (info === undefined) return symbols.fail(position, `${subject} has debug information, but its module has none`);
  const fail = (reason: string): never => symbols.fail(position, `in ${subject}, ${reason}`);
  const checkLocation = (id: number | undefined): void => {
    if (id !== undefined && id >= info.locations.length) fail(`debug location ${id} is not defined`);
  };
  const checkPlace = ({ variable, inlinedAt, place }: DebugHome | DebugBinding): void => {
    const { name } = info.variables.at(variable) ?? fail(`debug variable ${variable} is not defined`);
    checkLocation(inlinedAt);
    if (place.kind === 'nothing') return;
    const held = place.kind === 'value' ? place.value : place.address;
    if (typeof held !== 'number') symbols.checkConstant(held, position);
    else if (held >= ssa.localCount) fail(`the place of \`${name}\` is local ${held}, which does not exist`);
    const type = typeof held === 'number' ? ssa.typeOf(held) : held.type;
    if (place.kind === 'memory' && type !== 'ptr') fail(`the address of \`${name}\` is no ptr`);
  };

  if (info.scopes.at(subprogram)?.kind !== 'subprogram') fail(`debug scope ${subprogram} is no subprogram`);
  marks.forEach((mark, index) => {
    checkLocation(mark.location);
    if (index > 0 && marks[index - 1].position >= mark.position) fail('the positions of the debug marks must rise');
  });
  homes.forEach(checkPlace);
  if (bindings.length === 0) return;
  const points = ssa.blockNames.map(() => 0);
  for (const step of ssa.allSteps()) if (ssa.opOf(step) !== Op.Phi) points[ssa.blockOf(step)]++;
  let previous = { block: 0, index: 0 };
  for (const binding of bindings) {
    const { block, index } = binding;
    checkPlace(binding);
    if (index >= (points.at(block) ?? 0)) fail(`block ${block} has no point ${index} to bind at`);
    if ((block - previous.block || index - previous.index) < 0) fail('the debug bindings must be in order');
    previous = binding;
  }
}
