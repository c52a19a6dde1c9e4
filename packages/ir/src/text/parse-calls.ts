import type { Call, Clause, Intrinsic, Invoke, LandingPad } from '../instructions.js';
import { INTRINSICS, type IntrinsicName, isTypeFamily, typesOf } from '../intrinsics.js';
import type { Operand } from '../operands.js';
import { CONVENTIONS, type Passed, type Signature } from '../signature.js';
import { RETURNS_TWICE } from '../symbols.js';
import { counted } from '../wording.js';
import { parseSymbol } from './parse-constants.js';
import { parsePassing } from './parse-signature.js';
import type { Statement } from './statement.js';

/**
 * A call follows its callee's signature where the file gives one. One that says `fixed` or `variadic` spells out its
 * own. An outside function of unknown signature is called as variadic, which suits a fixed one too on both targets.
 */
export function parseCall(statement: Statement): Call {
  const { scope, position } = statement;
  const { scanner } = scope;
  const mustTail = scanner.accept('must_tail');
  const tail = mustTail || scanner.accept('tail');
  const saysTwice = scanner.accept('returns_twice');
  const safepoint = scanner.accept('safepoint');
  const untracked = scanner.accept('untracked');
  const form = scanner.acceptOneOf(['fixed', 'variadic']);
  const stated = scanner.acceptOneOf(CONVENTIONS);
  const callee = scope.operand('ptr');
  const name = typeof callee !== 'number' && callee.kind === 'symbol' ? callee.symbol : undefined;
  const isOutside = name !== undefined && scope.outer.declareCallee(name, position) && form === undefined;
  const prototype = name === undefined || form !== undefined ? undefined : scope.outer.prototypes.get(name);

  const parameters: Passed[] = [];
  const operands = scanner.bracketed('()', (index) =>
    parseArgument(statement, prototype?.parameters.at(index), parameters),
  );
  if (prototype !== undefined) checkArgumentCount(statement, prototype, operands.length);
  const convention = stated ?? prototype?.convention;
  const signature: Signature = {
    parameters,
    results:
      prototype?.results ??
      statement.destinations.map(({ passing }, index) => ({ type: statement.requiredType(index), passing })),
    variadic: prototype?.variadic ?? (form === 'variadic' || (isOutside && stated === undefined)),
    ...(convention && { convention }),
  };
  const results = statement.results(signature.results.map((result) => result.type));
  const returnsTwice = saysTwice || (isOutside && RETURNS_TWICE.includes(name));
  const call: Call = { kind: 'call', results, callee, arguments: operands, signature, tail, returnsTwice, position };
  if (mustTail) call.mustTail = true;
  if (untracked) call.untracked = true;
  return safepoint ? { ...call, safepoint } : call;
}

export function parseInvoke(statement: Statement): Invoke {
  const { scope } = statement;
  const { tail, returnsTwice, ...call } = parseCall(statement);
  if (tail) statement.fail('an `invoke` needs its frame to unwind to, so it cannot be a tail call');
  scope.scanner.expect('to');
  const normal = scope.label();
  scope.scanner.expect('unwind');
  return { ...call, kind: 'invoke', normal, unwind: scope.label(), ...(returnsTwice && { returnsTwice }) };
}

export function parseLandingPad(statement: Statement): LandingPad {
  const { scanner, outer } = statement.scope;
  const parseType = () => parseSymbol(scanner, outer.mention);
  const clauses: Clause[] = [];
  const words = scanner.list(() => {
    const kind = scanner.expectOneOf(['cleanup', 'catch', 'filter']);
    if (kind === 'catch') clauses.push({ kind, type: scanner.accept('null') ? undefined : parseType() });
    else if (kind === 'filter') clauses.push({ kind, types: scanner.bracketed('[]', parseType) });
    return kind;
  });
  const results = statement.results(['ptr', 'i32']);
  return { kind: 'landingPad', results, clauses, cleanup: words.includes('cleanup'), position: statement.position };
}

function parseArgument({ scope }: Statement, declared: Passed | undefined, parameters: Passed[]): Operand {
  const operand = scope.operand(declared?.type);
  parameters.push(declared ?? { type: scope.commonType([operand]), passing: parsePassing(scope.scanner) });
  return operand;
}

function checkArgumentCount(statement: Statement, { parameters, variadic }: Signature, count: number): void {
  if (count === parameters.length || (variadic && count > parameters.length)) return;
  const wanted = `${variadic ? 'at least ' : ''}${counted(parameters.length, 'argument')}`;
  statement.fail(`the callee takes ${wanted}, but the call gives ${count}`);
}

export function parseIntrinsic(statement: Statement, name: IntrinsicName): Intrinsic {
  const { scope, position } = statement;
  const { parameters, results } = INTRINSICS[name];
  const written = scope.scanner.atLineEnd() ? [] : scope.scanner.list(() => scope.written());
  if (written.length !== parameters.length) {
    statement.fail(`\`${name}\` takes ${counted(parameters.length, 'operand')}, not ${written.length}`);
  }
  const stated = results.some(isTypeFamily) ? statement.statedType() : undefined;
  const familyType = parameters.some(isTypeFamily)
    ? (stated ?? scope.commonType(written.filter((_, index) => isTypeFamily(parameters[index]))))
    : 'i64';
  const [parameterTypes, resultTypes] = [parameters, results].map((patterns) => typesOf(patterns, familyType));
  const operands = written.map((operand, index) => scope.typed(operand, parameterTypes[index]));
  return { kind: 'intrinsic', name, results: statement.results(resultTypes), arguments: operands, position };
}
