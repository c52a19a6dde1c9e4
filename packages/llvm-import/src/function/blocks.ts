/** Reads a function's body: its blocks, and their lines. */
import { LIMITS } from '@placement/ir';
import { type Heads, Role } from '../instructions/heads.js';
import { Token } from '../syntax/scanner.js';
import { unpack } from './convention.js';
import { settleFrozen } from './freeze.js';
import type { FunctionReader } from './function-reader.js';
import { readTrailer } from './operands.js';
import { blankUnevaluated } from './unevaluated.js';

const TOO_LONG = `a function has at most ${LIMITS.instructions} instructions; split it`;

export function readBody(reader: FunctionReader, heads: Heads): void {
  const { scanner, body } = reader;
  bindParameters(reader);
  scanner.seek(body.start + 1);
  do readBlock(reader, heads);
  while (!scanner.accept(Token.CloseBrace));
  if (scanner.start !== body.end) throw scanner.error('the braces of this function do not match', body.start);
  reader.scope.finish();
  reader.labels.finish();
  settleFrozen(reader);
  blankUnevaluated(reader);
  reader.protector?.finish(reader.ssa);
}

function bindParameters(reader: FunctionReader): void {
  const { emit, scope, ssa } = reader;
  const { convention, parameters, parameterNames, header } = reader.body;
  emit.position = header.position;
  ssa.parameters = emit.newLocals(convention.signature.parameters);
  const carriers = ssa.parameters.slice(convention.resultInMemory ? 1 : 0);
  if (convention.resultInMemory) reader.resultAddress = ssa.parameters[0];
  for (let index = 0; index < parameters.length; index++) {
    scope.define(parameterNames[index] ?? scope.implicitName, unpack(emit, parameters[index].type, carriers), 0);
  }
  reader.forwarded = carriers;
}

function readBlock(reader: FunctionReader, heads: Heads): void {
  const { scanner, ssa, emit, scope, notes } = reader;
  const start = scanner.start;
  const label = scanner.at(Token.Label) ? scanner.readName(Token.Label, 'a label') : scope.implicitName;
  if (typeof label === 'number') scope.implicitName = label + 1;
  emit.block = reader.labels.define(label, start);
  let allowsPhi = emit.block > 0;
  for (;;) {
    if (allowsPhi) notes?.startInstructions();
    for (; scanner.at(Token.Hash); scanner.skipLine()) notes?.noteRecord();
    emit.position = scanner.start;
    if (ssa.stepCount >= LIMITS.instructions) throw emit.error(TOO_LONG);
    notes?.noteInstruction();
    const firstNewLocal = ssa.localCount;
    const name = scanner.at(Token.Local) ? scanner.readName(Token.Local, 'a name') : undefined;
    const { role, read } = (name === undefined ? heads.unnamed : heads.named).read();
    if (role !== Role.Phi) allowsPhi = false;
    else if (!allowsPhi) throw emit.error('a phi must stand at the start of a block other than the entry');
    const value = read(reader);
    if (scanner.at(Token.Comma)) readTrailer(reader);
    if (typeof value === 'number' || (value !== undefined && value.type !== reader.types.void)) {
      scope.define(name ?? scope.implicitName, value, firstNewLocal);
    } else if (name !== undefined) throw emit.error(`%${name} names an instruction that gives no value`);
    if (role === Role.Terminator) return;
  }
}
