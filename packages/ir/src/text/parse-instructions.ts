import type { Address, AssemblyJump, Instruction, Invoke, Phi } from '../instructions.js';
import { ATOMIC_OPERATORS, CONVERSIONS, OPERATORS, ORDERINGS } from '../instructions.js';
import { PREDICATES } from '../predicates.js';
import { isIntrinsicName } from '../intrinsics.js';
import { type BlockId, type Operand, symbolAddress } from '../operands.js';
import { DEFAULT_STACK_ALIGNMENT } from '../symbols.js';
import { type Type, withLanesOf } from '../types.js';
import type { FunctionScope } from './function-scope.js';
import { parseAssembly, parseNamedRegister } from './parse-assembly.js';
import { parseCall, parseIntrinsic, parseInvoke, parseLandingPad } from './parse-calls.js';
import { parseSymbol, typeInteger } from './parse-constants.js';
import { parseBytes } from './parse-structs.js';
import { parseShuffle, parseTargetIntrinsic } from './parse-vectors.js';
import type { Scanner } from './scanner.js';
import type { Statement } from './statement.js';

const ACCESSES = ['volatile', ...ORDERINGS] as const;

/** Or one of the terminators that have results. */
export function parseInstruction(statement: Statement): Instruction | Invoke | AssemblyJump {
  const { scanner } = statement.scope;
  const word = scanner.text;
  if (isIntrinsicName(word)) {
    scanner.advance();
    return parseIntrinsic(statement, word);
  }
  if (scanner.accept('call')) return parseCall(statement);
  if (scanner.accept('invoke')) return parseInvoke(statement);
  if (scanner.accept('landing_pad')) return parseLandingPad(statement);
  if (scanner.accept('assembly')) return parseAssembly(statement);
  if (scanner.accept('shuffle')) return parseShuffle(statement);
  if (scanner.accept('target_intrinsic')) return parseTargetIntrinsic(statement);
  return (
    parseComputation(statement) ??
    parseMemoryAccess(statement) ??
    parseAtomic(statement) ??
    parseNamedRegister(statement) ??
    (scanner.is('word') ? scanner.fail(`\`${word}\` is not an instruction`) : scanner.expected('an instruction'))
  );
}

export function parsePhi(statement: Statement): Phi {
  const { scope, position } = statement;
  const blocks: BlockId[] = [];
  const written = scope.scanner.bracketed('[]', () => {
    blocks.push(scope.label());
    scope.scanner.expect(':');
    return scope.written();
  });
  const type = statement.statedType() ?? scope.commonType(written);
  const values = written.map((value) => scope.typed(value, type));
  return { kind: 'phi', result: statement.result(type), blocks, values, position };
}

function parseComputation(statement: Statement): Instruction | undefined {
  const { scope, position } = statement;
  const { scanner } = scope;
  const operator = scanner.acceptOneOf(OPERATORS);
  if (operator !== undefined) {
    const [type, left, right] = parsePair(scope, statement.statedType());
    return { kind: 'binary', result: statement.result(type), operator, left, right, position };
  }
  const predicate = scanner.acceptOneOf(PREDICATES);
  if (predicate !== undefined) {
    const [type, left, right] = parsePair(scope, undefined);
    return { kind: 'compare', result: statement.result(withLanesOf(type, 'i1')), predicate, left, right, position };
  }
  const conversion = scanner.acceptOneOf(CONVERSIONS);
  if (conversion !== undefined) {
    const value = scope.operand(undefined);
    return { kind: 'convert', result: statement.result(statement.requiredType()), conversion, value, position };
  }
  if (scanner.accept('select')) {
    const condition = parseBeforeComma(scope, 'i1');
    const [type, whenTrue, whenFalse] = parsePair(scope, statement.statedType());
    return { kind: 'select', result: statement.result(type), condition, whenTrue, whenFalse, position };
  }
  if (scanner.accept('copy')) {
    const [type, value] = parseValue(statement);
    return { kind: 'copy', result: statement.result(type), value, position };
  }
  return scanner.accept('address') ? parseAddressSum(statement) : undefined;
}

function parseMemoryAccess(statement: Statement): Instruction | undefined {
  const { scope, position } = statement;
  const { scanner } = scope;
  if (scanner.accept('load')) {
    const access = scanner.acceptOneOf(ACCESSES) ?? 'plain';
    const mark = scanner.accept('aligned') ? { aligned: true } : acceptUnaligned(scanner);
    const address = scope.operand('ptr');
    return { kind: 'load', result: statement.result(statement.requiredType()), address, access, position, ...mark };
  }
  if (scanner.accept('store')) {
    const access = scanner.acceptOneOf(ACCESSES) ?? 'plain';
    const mark = acceptUnaligned(scanner);
    const address = parseBeforeComma(scope, 'ptr');
    const value = scope.written();
    if (typeof value !== 'number' && value.kind === 'literal') {
      return scanner.fail('write the type of what is stored, as in `i32 0`', value.position);
    }
    statement.results([]);
    return { kind: 'store', address, value, access, position, ...mark };
  }
  if (scanner.accept('reserve')) {
    const size = parseBytes(scanner);
    const align = parseAlignment(scanner);
    const mark = scanner.accept('near_canary') ? { nearCanary: scanner.count() } : undefined;
    return { kind: 'reserve', result: statement.result('ptr'), size, align, position, ...mark };
  }
  if (!scanner.accept('alloca')) return undefined;
  const size = scope.operand('i64');
  return { kind: 'alloca', result: statement.result('ptr'), size, align: parseAlignment(scanner), position };
}

function parseAtomic(statement: Statement): Instruction | undefined {
  const { scope, position } = statement;
  const { scanner } = scope;
  if (scanner.accept('atomic')) {
    const operator = scanner.expectOneOf(ATOMIC_OPERATORS);
    const ordering = scanner.expectOneOf(ORDERINGS);
    const mark = acceptUnaligned(scanner);
    const address = parseBeforeComma(scope, 'ptr');
    const [type, value] = parseValue(statement);
    const result = statement.result(type);
    return { kind: 'atomicUpdate', result, operator, address, value, ordering, position, ...mark };
  }
  if (scanner.accept('compare_exchange')) {
    const ordering = scanner.expectOneOf(ORDERINGS);
    const mark = acceptUnaligned(scanner);
    const address = parseBeforeComma(scope, 'ptr');
    const [type, expected, replacement] = parsePair(scope, statement.statedType());
    const result = statement.result(type);
    return { kind: 'compareExchange', result, address, expected, replacement, ordering, position, ...mark };
  }
  if (!scanner.accept('fence')) return undefined;
  statement.results([]);
  return { kind: 'fence', ordering: scanner.expectOneOf(ORDERINGS), position };
}

function acceptUnaligned(scanner: Scanner): { unaligned: true } | undefined {
  return scanner.accept('unaligned') ? { unaligned: true } : undefined;
}

/** `BASE + INDEX * SCALE + OFFSET`, with either term left out. */
function parseAddressSum(statement: Statement): Address {
  const { scope, position } = statement;
  const { scanner } = scope;
  const base = parseBase(scope);
  let index: Operand | undefined;
  let scale = 0;
  let offset = 0;
  for (let sign = scanner.acceptOneOf(['+', '-']); sign !== undefined; sign = scanner.acceptOneOf(['+', '-'])) {
    const signed = (amount: number) => (sign === '+' ? amount : 0 - amount);
    const termPosition = scanner.position;
    const term = scope.written();
    if (typeof term !== 'number' && term.kind === 'literal' && !scanner.at('*')) {
      const amount = Number(typeInteger(scanner, term, 'i128').value);
      offset += signed(amount);
      if (![amount, offset].every(Number.isSafeInteger)) scanner.fail('an offset must be below 2^53', termPosition);
    } else {
      if (index !== undefined) scanner.fail('an address has at most one index', termPosition);
      index = scope.typed(term, 'i64');
      scale = signed(scanner.accept('*') ? parseBytes(scanner) : 1);
    }
  }
  return { kind: 'address', result: statement.result('ptr'), base, index, scale, offset, position };
}

/** What follows a symbol belongs to the sum, so a symbol with an offset of its own stands in brackets. */
function parseBase(scope: FunctionScope): Operand {
  const { scanner } = scope;
  if (scanner.is('symbol')) return symbolAddress(parseSymbol(scanner, scope.outer.mention));
  const isBracketed = scanner.accept('(');
  const base = scope.operand('ptr');
  if (isBracketed) scanner.expect(')');
  return base;
}

function parseValue(statement: Statement): [Type, Operand] {
  const value = statement.scope.operand(statement.statedType());
  return [statement.statedType() ?? statement.scope.commonType([value]), value];
}

function parsePair(scope: FunctionScope, stated: Type | undefined): [Type, Operand, Operand] {
  const first = scope.written();
  scope.scanner.expect(',');
  const second = scope.written();
  const type = stated ?? scope.commonType([first, second]);
  return [type, scope.typed(first, type), scope.typed(second, type)];
}

export function parseBeforeComma(scope: FunctionScope, type: Type): Operand {
  const operand = scope.operand(type);
  scope.scanner.expect(',');
  return operand;
}

function parseAlignment(scanner: Scanner): number {
  return scanner.accept('align') ? parseBytes(scanner) : DEFAULT_STACK_ALIGNMENT;
}
