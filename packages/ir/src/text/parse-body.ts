import type { Instruction, Phi, Switch, Terminator } from '../instructions.js';
import { LIMITS } from '../limits.js';
import type { Block } from '../module.js';
import type { Signature } from '../signature.js';
import type { Position } from '../source.js';
import { isInteger } from '../types.js';
import type { FunctionScope } from './function-scope.js';
import { parseLiteral, parseType, typeInteger } from './parse-constants.js';
import { parseBeforeComma, parseInstruction, parsePhi } from './parse-instructions.js';
import { Statement } from './statement.js';

/**
 * Passes over a body and numbers its labels, so that the real reading meets no unknown label or callee.
 * Gives the place where the body starts.
 */
export function surveyBody(scope: FunctionScope): Position {
  const { scanner } = scope;
  const opening = scanner.position;
  scanner.expect('{');
  scanner.skipBlankLines();
  const start = scanner.position;
  let blockCount = 0;
  let instructionCount = 0;
  while (!scanner.accept('}')) {
    if (scope.atLabel()) scope.defineLabel(blockCount++);
    else if (scanner.is('end') || scanner.at('function')) scanner.fail('this `{` has no closing `}`', opening);
    else if (blockCount === 0 && !scanner.at('var') && !scanner.at('debug')) blockCount = 1;
    if (!scanner.atLineEnd() && !scanner.at('debug') && ++instructionCount > LIMITS.instructions) {
      scanner.fail(`a function has at most ${LIMITS.instructions} instructions; split it`);
    }
    while (!scanner.atLineEnd()) scanner.advance();
    scanner.skipBlankLines();
  }
  return start;
}

export function parseBody(scope: FunctionScope, signature: Signature): Block[] {
  const blocks: Block[] = [];
  while (!scope.atLabel() && acceptDeclaration(scope, 0, 0));
  do blocks.push(parseBlock(scope, signature, blocks.length));
  while (!scope.scanner.at('}'));
  return blocks;
}

function parseBlock(scope: FunctionScope, signature: Signature, id: number): Block {
  const { scanner } = scope;
  if (id > 0 && !scope.atLabel())
    scanner.fail('nothing can reach this line, as the block above has ended; give it a label');
  const name = scope.atLabel() ? scope.defineLabel(id) : '';
  const phis: Phi[] = [];
  const instructions: Instruction[] = [];
  scanner.skipBlankLines();
  while (!scope.atLabel()) {
    if (scanner.at('}')) scanner.fail('the last block must end, with `return` for instance');
    if (acceptDeclaration(scope, id, instructions.length)) continue;
    let terminator = parseTerminator(scope, signature);
    if (terminator === undefined) {
      const statement = new Statement(scope);
      const step = scanner.accept('phi') ? parsePhi(statement) : parseInstruction(statement);
      if (step.kind === 'invoke' || step.kind === 'assemblyJump') terminator = step;
      else if (step.kind !== 'phi') instructions.push(step);
      else if (instructions.length === 0) phis.push(step);
      else statement.fail("a phi must stand before its block's other instructions");
    }
    scanner.expectLineEnd();
    if (terminator !== undefined) return { name, phis, instructions, terminator };
  }
  return { name, phis, instructions, terminator: { kind: 'jump', target: id + 1, position: scanner.position } };
}

/** Takes a line that is no instruction, after `index` instructions of the block. */
function acceptDeclaration(scope: FunctionScope, block: number, index: number): boolean {
  const { scanner, outer } = scope;
  if (scanner.at('var')) parseVariables(scope);
  else if (scanner.at('debug')) {
    const parser = outer.debug ?? scanner.fail('the module has no `debug unit`');
    scanner.advance();
    scope.debug = parser.parseBodyLine(scope.debug, { block, index }, () => scope.operand(undefined));
    scanner.expectLineEnd();
  } else return false;
  return true;
}

function parseVariables(scope: FunctionScope): void {
  const { scanner } = scope;
  scanner.expect('var');
  scanner.list(() => {
    const entry = scope.declare(true);
    scanner.expect(':');
    entry.type = parseType(scanner);
  });
  scanner.expectLineEnd();
}

function parseTerminator(scope: FunctionScope, signature: Signature): Terminator | undefined {
  const { scanner } = scope;
  const { position } = scanner;
  if (scanner.accept('jump')) return { kind: 'jump', target: scope.label(), position };
  if (scanner.accept('branch')) {
    const condition = parseBeforeComma(scope, 'i1');
    const whenTrue = scope.label();
    scanner.expect(',');
    const whenFalse = scope.label();
    const probability = scanner.accept('probability') ? parseProbability(scope) : undefined;
    return { kind: 'branch', condition, whenTrue, whenFalse, probability, position };
  }
  if (scanner.accept('return')) {
    const values = scanner.atLineEnd() ? [] : scanner.list((index) => scope.operand(signature.results.at(index)?.type));
    return { kind: 'return', values, position };
  }
  if (scanner.accept('resume')) return { kind: 'resume', exception: scope.operand('ptr'), position };
  if (scanner.accept('switch')) return parseSwitch(scope, position);
  if (scanner.accept('indirect_jump')) {
    const address = parseBeforeComma(scope, 'ptr');
    return { kind: 'indirectJump', address, targets: scanner.bracketed('[]', () => scope.label()), position };
  }
  return scanner.accept('unreachable') ? { kind: 'unreachable', position } : undefined;
}

function parseProbability({ scanner }: FunctionScope): number {
  if (!scanner.is('number') || Number(scanner.text) > 1) scanner.expected('a number from 0 to 1');
  return Number(scanner.advance());
}

function parseSwitch(scope: FunctionScope, position: Position): Switch {
  const { scanner } = scope;
  const value = parseBeforeComma(scope, 'i64');
  const type = scope.commonType([value]);
  if (!isInteger(type)) return scanner.fail(`\`switch\` needs an integer, not ${type}`, position);
  const cases = scanner.bracketed('[]', () => {
    const constant = typeInteger(scanner, parseLiteral(scanner), type);
    scanner.expect(':');
    return { value: constant.value, target: scope.label() };
  });
  scanner.expect('else');
  return { kind: 'switch', value, cases, otherwise: scope.label(), position };
}
