import { type Argument, Kind } from './argument.js';
import type { InstructionSet } from './instruction-set.js';
import type { Line } from './line.js';
import { GIVEN, type Parameter } from './opcode.js';

/** A finished line as the assembler reads it, with no line feed. A label is spelt as the prefix and its number. */
export function spellLine({ opcode, args }: Line, set: InstructionSet, labelPrefix: string): string {
  const { texts, holes, fill } = opcode.template;
  let text = texts[0];
  for (let index = 0; index < holes.length; index++) {
    const argument = args[holes[index]];
    const parameter = opcode.parameters[holes[index]];
    if (fill !== undefined && argument.kind !== Kind.Label) text += fill(index, argument);
    else if (argument.kind === Kind.Register) text += parameter.view.names[argument.id];
    else text += spellOther(argument, parameter, set, labelPrefix);
    text += texts[index + 1];
  }
  return text;
}

function spellOther(argument: Argument, parameter: Parameter, set: InstructionSet, labelPrefix: string): string {
  switch (argument.kind) {
    case Kind.Memory:
      return set.spellMemory(argument);
    case Kind.Immediate:
      return (parameter === GIVEN ? '' : set.immediatePrefix) + (argument.wide ?? argument.offset);
    case Kind.Label:
      return labelPrefix + argument.id;
    default:
      return set.spellSymbol(argument);
  }
}

/** Spells a symbol plus bytes, as `table+8`, `table-8` or just `table`. */
export function withOffset(symbol: string, offset: number): string {
  if (offset === 0) return symbol;
  return offset > 0 ? `${symbol}+${offset}` : `${symbol}${offset}`;
}
