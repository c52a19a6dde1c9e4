/** What follows the callee of a call: its arguments, its attributes, and for a terminator its labels. */
import { type BlockId, StepTrait } from '@placement/ir';
import type { AssemblyArgument } from '../assembly/operands.js';
import { type Field, readField } from '../debug/metadata.js';
import type { Arguments } from '../function/emit-call.js';
import type { FunctionReader } from '../function/function-reader.js';
import { readOperand } from '../function/operands.js';
import type { ScalarOrValue } from '../function/value.js';
import type { Attributed } from '../syntax/attributes.js';
import { Token } from '../syntax/scanner.js';

/** Metadata strings go into `options`. */
export function readArguments(reader: FunctionReader, options?: string[]): Arguments {
  const { scanner, module } = reader;
  const parameters: Attributed[] = [];
  const values: ScalarOrValue[] = [];
  scanner.expect(Token.OpenParenthesis);
  for (let isFirst = true; !scanner.accept(Token.CloseParenthesis); isFirst = false) {
    if (!isFirst) scanner.expect(Token.Comma);
    if (scanner.acceptWord('metadata')) {
      const option = readOption(reader);
      options?.push(option);
    } else if (reader.body.forwarded !== undefined && scanner.acceptWord('...')) {
      parameters.push(...reader.body.forwarded);
      values.push(...reader.forwarded);
    } else {
      const parameter = module.parameter.read();
      parameters.push(parameter);
      values.push(readOperand(reader, parameter.type));
    }
  }
  return { parameters, values };
}

/** Reads a metadata string, or a tuple that starts with one. */
function readOption({ scanner, module: { metadata } }: FunctionReader): string {
  const start = scanner.start;
  const first = (field: Field | undefined) => (typeof field === 'object' ? metadata.node(field)?.elements[0] : field);
  const field = readField(scanner);
  const end = scanner.start;
  const option = first(first(field));
  if (typeof field !== 'object' || typeof option !== 'string') throw scanner.error('expected a metadata string', start);
  scanner.advance(end);
  return option;
}

/** Gives the traits that they ask for. */
export function readCallAttributes({ scanner, module: { annotations, symbols } }: FunctionReader): StepTrait {
  let traits = StepTrait.None;
  while (annotations.seesAttribute() && !scanner.atWord('to')) {
    const position = scanner.start;
    const set = annotations.readSet();
    const reason = set.objectionAt(false);
    if (reason !== undefined) symbols.lateChecks.push({ position, objection: () => reason });
    traits |= set.callTraits;
  }
  if (!scanner.accept(Token.OpenBracket)) return traits;
  const position = scanner.start;
  throw scanner.error(`the operand bundle \`${scanner.readString()}\` is not supported`, position);
}

/** Reads the arguments and attributes of a call that has no convention. */
export function readOperands(reader: FunctionReader, options?: string[]): AssemblyArgument[] {
  const { parameters, values } = readArguments(reader, options);
  readCallAttributes(reader);
  return values.map((value, index) => {
    const { type, parts } = reader.emit.asValue(value);
    return { type, parts, elementType: parameters[index].attributes.elementType };
  });
}

function readLabel({ scanner, labels }: FunctionReader, word?: string): BlockId {
  if (word !== undefined) scanner.expectWord(word);
  scanner.expectWord('label');
  return labels.readUse();
}

/** Reads `to label %normal unwind label %pad`. */
export function readInvokeTargets(reader: FunctionReader): [BlockId, BlockId] {
  return [readLabel(reader, 'to'), readLabel(reader, 'unwind')];
}

/** Reads `to label %next [label %first, ...]`. */
export function readJumpTargets(reader: FunctionReader): BlockId[] {
  const { scanner } = reader;
  const targets = [readLabel(reader, 'to')];
  scanner.expect(Token.OpenBracket);
  while (!scanner.accept(Token.CloseBracket)) {
    if (targets.length > 1) scanner.expect(Token.Comma);
    targets.push(readLabel(reader));
  }
  return targets;
}
