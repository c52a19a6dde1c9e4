import type { DebugBinding, DebugHome, DebugInfo, FunctionDebugInfo } from '../debug/debug-info.js';
import { refuse } from '../errors.js';
import { type FunctionDefinition, type Module, typeOf } from '../module.js';
import { spellName } from '../text/lexicon.js';
import { checkDebugInfoShape } from './check-debug-shape.js';
import { checkDebugTables } from './check-debug-tables.js';
import type { SymbolTable } from './symbol-table.js';

export function checkDebugInfo({ debug: info, symbols: definitions }: Module, symbols: SymbolTable): void {
  const functions = definitions.filter((symbol) => symbol.kind === 'function');
  if (info === undefined) {
    const stray = functions.find(({ debug }) => debug !== undefined);
    if (stray) symbols.fail(stray.position, `@${spellName(stray.name)} has debug information, but its module has none`);
    return;
  }
  checkDebugTables(info, (_table, _id, reason) => symbols.fail(-1, reason));
  for (const { symbol } of info.globals) if (symbol !== undefined) symbols.resolve(symbol, -1);
  for (const definition of functions) {
    if (definition.debug !== undefined) checkFunction(info, definition, definition.debug, symbols);
  }
}

/** Checks debug information that comes without a module. Throws a `ModuleError`. */
export function validateDebugInfo(info: DebugInfo): void {
  checkDebugInfoShape(info, refuse);
  checkDebugTables(info, (_table, _id, reason) => refuse(reason));
}

function checkFunction(
  info: DebugInfo,
  definition: FunctionDefinition,
  { subprogram, marks, homes, bindings }: FunctionDebugInfo,
  symbols: SymbolTable,
): void {
  const { blocks, locals, position } = definition;
  const fail = (reason: string): never => symbols.fail(position, `in @${spellName(definition.name)}, ${reason}`);
  const checkLocation = (id: number | undefined): void => {
    if (id !== undefined && id >= info.locations.length) fail(`debug location ${id} is not defined`);
  };
  const checkPlace = ({ variable, inlinedAt, place }: DebugHome | DebugBinding): void => {
    const { name } = info.variables.at(variable) ?? fail(`debug variable ${variable} is not defined`);
    checkLocation(inlinedAt);
    if (place.kind === 'nothing') return;
    const held = place.kind === 'value' ? place.value : place.address;
    if (typeof held !== 'number') symbols.checkConstant(held, position);
    else if (held >= locals.length) fail(`the place of \`${name}\` is local ${held}, which does not exist`);
    if (place.kind === 'memory' && typeOf(definition, held) !== 'ptr') fail(`the address of \`${name}\` is no ptr`);
  };

  if (info.scopes.at(subprogram)?.kind !== 'subprogram') fail(`debug scope ${subprogram} is no subprogram`);
  marks.forEach((mark, index) => {
    checkLocation(mark.location);
    if (index > 0 && marks[index - 1].position >= mark.position) fail('the positions of the debug marks must rise');
  });
  homes.forEach(checkPlace);
  let previous = { block: 0, index: 0 };
  for (const binding of bindings) {
    const { block, index } = binding;
    checkPlace(binding);
    if (index > (blocks.at(block)?.instructions.length ?? -1)) fail(`block ${block} has no point ${index} to bind at`);
    if ((block - previous.block || index - previous.index) < 0) fail('the debug bindings must be in order');
    previous = binding;
  }
}
