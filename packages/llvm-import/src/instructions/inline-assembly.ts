/** Inline assembly with no instructions in it, which programs use to hide a value or to order memory accesses. */
import type { SsaOperand } from '@placement/ir';
import { hide, regroup } from '../function/bits.js';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import { storeValue } from '../function/transfers.js';
import type { Value } from '../function/value.js';
import { Token } from '../syntax/scanner.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';

/** None matters where there are no instructions. */
const KEYWORDS = ['asm', 'sideeffect', 'alignstack', 'inteldialect', 'unwind'];
/** What these hold has a meaning even where no instruction has written it. */
const FRAME_REGISTER = /^=&?\{(?:[re]?[sb]p|wsp|fp|lr|[xw](?:18|29|30))\}$/;

/** Reads from `asm` to the operands, and refuses a template that is not empty. */
export function readAssemblyConstraints({ scanner }: FunctionReader): string[] {
  const start = scanner.start;
  while (KEYWORDS.includes(scanner.word)) scanner.advance();
  if (scanner.at(Token.Word)) throw scanner.error(`\`${scanner.word}\` is not supported on inline assembly`);
  if (scanner.readString().trim() !== '') {
    throw scanner.error('inline assembly is not supported, unless its template is empty', start);
  }
  scanner.expect(Token.Comma);
  return scanner.readString().match(/[^,]+/g) ?? [];
}

/** An output that is tied to an input, or names its register, keeps that input's value. Any other holds whatever was there: here, zero. */
export function expandEmptyAssembly(emit: Emitter, constraints: string[], operands: Value[], type: LlvmType): Value {
  const isOutput = (constraint: string): boolean => constraint.startsWith('=');
  const isResult = (constraint: string): boolean => isOutput(constraint) && !constraint.includes('*');
  const withOperand = constraints.filter((constraint) => !isResult(constraint) && !constraint.startsWith('~'));
  const resultCount = constraints.filter(isResult).length;
  const resultTypes = type.kind === 'struct' && resultCount !== 1 ? type.fields : [type];
  if (withOperand.length !== operands.length || resultTypes.length !== resultCount) {
    throw emit.error('the constraints do not match the operands and results');
  }

  const tied = new Map<number, Value>();
  withOperand.forEach((constraint, index) => {
    if (constraint.includes('*')) return;
    const hidden = hide(emit, operands[index]);
    if (/^\d/.test(constraint)) tied.set(parseInt(constraint), hidden);
    else if (constraint.startsWith('{') && constraints.includes(`=${constraint}`)) {
      tied.set(constraints.indexOf(`=${constraint}`), hidden);
    }
  });
  const touchesMemory = constraints.some((constraint) => constraint === '~{memory}' || constraint.includes('*'));
  if (touchesMemory || constraints.length === 0) emit.intrinsic('barrier', []);

  const parts: SsaOperand[] = [];
  let [nextResult, nextOperand] = [0, 0];
  constraints.filter(isOutput).forEach((constraint, output) => {
    const input = tied.get(output);
    if (input === undefined && FRAME_REGISTER.test(constraint)) {
      throw emit.error(`reading a register through inline assembly (\`${constraint}\`) is not supported`);
    }
    if (isResult(constraint)) parts.push(...reinterpret(emit, input, resultTypes[nextResult++]));
    else {
      const [address] = operands[nextOperand++].parts;
      if (input !== undefined) storeValue(emit, input, address, 'plain');
    }
  });
  return { type, parts };
}

function reinterpret(emit: Emitter, input: Value | undefined, type: LlvmType): SsaOperand[] {
  const types = partTypesOf(type);
  if (input === undefined || input.parts.length === 0 || types.length === 0)
    return types.map((part) => emit.zero(part));
  return regroup(emit, input.parts, types[0], types.length);
}
