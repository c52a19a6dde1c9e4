import * as z from 'zod';
import type { DebugBinding, DebugHome, DebugInfo, FunctionDebugInfo } from '../debug/debug-info.js';
import { type FunctionDefinition, type Module, typeOf } from '../module.js';
import { spellName } from '../text/lexicon.js';
import { checkDebugTables } from './check-debug-tables.js';
import { debugInfoSchema, debugSchemas, functionDebugInfoSchema } from './debug-schema.js';
import { operand } from './schema.js';
import type { SymbolTable } from './symbol-table.js';
import { firstIssue } from './schema-parts.js';

export function checkDebugInfo({ debug: info, symbols: definitions }: Module, symbols: SymbolTable): void {
  const functions = definitions.filter((symbol) => symbol.kind === 'function');
  if (info === undefined) {
    const stray = functions.find(({ debug }) => debug !== undefined);
    if (stray) symbols.fail(stray.position, `@${spellName(stray.name)} has debug information, but its module has none`);
    return;
  }
  const checkShape = (schema: z.ZodType, value: unknown, position: number): void => {
    if (z.validate(schema, value)) return;
    const { path, message } = firstIssue(schema, value);
    symbols.fail(position, `${['debug', ...path].join('.')} is malformed: ${message}`);
  };
  const schemas = debugSchemas(operand);
  checkShape(z.compile(debugInfoSchema(schemas) satisfies z.ZodType<DebugInfo>), info, -1);
  checkDebugTables(info, (_table, _id, reason) => symbols.fail(-1, reason));
  for (const { symbol } of info.globals) if (symbol !== undefined) symbols.resolve(symbol, -1);

  const functionSchema = z.compile(functionDebugInfoSchema(schemas) satisfies z.ZodType<FunctionDebugInfo>);
  for (const definition of functions) {
    if (definition.debug === undefined) continue;
    checkShape(functionSchema, definition.debug, definition.position);
    checkFunction(info, definition, definition.debug, symbols);
  }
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
