import { ContractError } from '../errors.js';
import { NONE, type OperandId } from '../ids.js';
import type { ProblemBuilder } from '../problem-builder.js';
import { Constraint, Role } from '../problem-columns.js';
import type { Scanner } from './scanner.js';
import type { Mention } from './value-reader.js';

/** Adds what the text says of an instruction's operands to the builder's latest instruction. */
export function writeOperands(scanner: Scanner, builder: ProblemBuilder, written: Mention[], usual: Constraint): void {
  const mentions = [...written];
  for (const mention of written) {
    if (mention.part !== undefined) keepRest(scanner, mention, mentions);
    if (mention.detail === NONE) mention.detail = tiedPosition(scanner, mention, written);
  }
  const operands = mentions.map(({ value, role, constraint, detail }) =>
    builder.addOperand(value, role ?? Role.Use, constraint ?? usual, detail),
  );
  mentions.forEach((mention, position) => {
    try {
      addRarities(builder, operands[position], mention);
    } catch (error) {
      if (error instanceof ContractError) scanner.fail(error.message, mention.token);
      throw error;
    }
  });
}

/** A def of a part keeps the rest by a tie. Where the text gives none, a use of the old contents is added last. */
function keepRest(scanner: Scanner, def: Mention, mentions: Mention[]): void {
  const { token, value, role, constraint, detail } = def;
  const isUntiedDef = (role === Role.Def || role === Role.EarlyDef) && constraint !== Constraint.Tied;
  if (def.part?.keepsRest === false) {
    if (!isUntiedDef) scanner.fail('only a def that is not tied can leave the rest `undef`', token);
  } else if (isUntiedDef) {
    if (role === Role.EarlyDef) scanner.fail('an early def of a part cannot keep the rest: say `undef`', token);
    def.constraint = Constraint.Tied;
    def.detail = mentions.push({ token, value, role: Role.Use, constraint, detail, tiedValue: NONE, further: [] }) - 1;
  }
}

function tiedPosition(scanner: Scanner, { tiedValue, token }: Mention, operands: Mention[]): number {
  const position = operands.findIndex(
    ({ role, value, constraint }) =>
      role === Role.Use && constraint !== Constraint.State && (tiedValue === NONE || value === tiedValue),
  );
  return position === NONE ? scanner.fail('the instruction has no such use to be tied to', token) : position;
}

function addRarities(builder: ProblemBuilder, operand: OperandId, { further, part, edge, group }: Mention): void {
  for (const [constraint, detail] of further) builder.constrain(operand, constraint, detail);
  if (part !== undefined) builder.setPart(operand, part.classId, part.offset);
  if (edge !== undefined) builder.defineOnEdge(operand, edge);
  if (group !== undefined) builder.addGroup(operand, group.count, group.classId);
}
