import { type AssemblyCode, type AssemblyOperand, takesResult } from '../assembly.js';
import type { Assembly, AssemblyJump, ReadRegister, WriteRegister } from '../instructions.js';
import type { Operand } from '../operands.js';
import type { Scanner } from './scanner.js';
import type { Statement } from './statement.js';
import { parseTemplate } from './template.js';

export function parseAssembly(statement: Statement): Assembly | AssemblyJump {
  const { scope, position } = statement;
  const { scanner } = scope;
  const volatile = scanner.accept('volatile');
  const alignStack = scanner.accept('align_stack');
  const dialect = scanner.accept('dialect') ? scanner.string() : undefined;
  const textPosition = scanner.position;
  const pieces = parseTemplate(scanner.string(), (reason) => scanner.fail(reason, textPosition));
  const inputs: Operand[] = [];
  const parseWithInput = (): AssemblyOperand => {
    const operand = parseOperand(scanner);
    if (!takesResult(operand)) inputs.push(scope.operand(operand.indirect ? 'ptr' : undefined));
    return operand;
  };
  const operands = scanner.at('(') ? scanner.bracketed('()', parseWithInput) : [];
  const clobbers = scanner.accept('clobbers') ? scanner.strings() : [];
  const code: AssemblyCode = {
    pieces,
    operands,
    clobbers,
    volatile,
    ...(dialect !== undefined && { dialect }),
    ...(alignStack && { alignStack }),
  };
  const results = statement.results(operands.filter(takesResult).map((_, index) => statement.requiredType(index)));
  const fields = { code, results, arguments: inputs, position };
  if (!scanner.accept('to')) return { kind: 'assembly', ...fields };
  const next = scope.label();
  scanner.expect('or');
  return { kind: 'assemblyJump', ...fields, next, targets: scanner.bracketed('[]', () => scope.label()) };
}

function parseOperand(scanner: Scanner): AssemblyOperand {
  return {
    direction: scanner.expectOneOf(['in', 'out']),
    ...(scanner.accept('early') && { early: true }),
    ...(scanner.accept('indirect') && { indirect: true }),
    ...(scanner.accept('tied') ? { tie: scanner.count(), codes: [] } : { codes: scanner.strings() }),
  };
}

export function parseNamedRegister(statement: Statement): ReadRegister | WriteRegister | undefined {
  const { scope, position } = statement;
  const { scanner } = scope;
  if (scanner.accept('read_register')) {
    const register = scanner.string();
    return { kind: 'readRegister', result: statement.result(statement.requiredType()), register, position };
  }
  if (!scanner.accept('write_register')) return undefined;
  const register = scanner.string();
  scanner.expect(',');
  statement.results([]);
  return { kind: 'writeRegister', register, value: scope.operand(undefined), position };
}
