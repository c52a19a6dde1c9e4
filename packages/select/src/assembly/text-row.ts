import { type AssemblyCode, ModuleError, type Position, type Source } from '@placement/ir';
import { type Argument, Flags, GIVEN, Meaning, type Opcode, opcode, type Parameter } from '@placement/machine-ir';
import type { AssemblyRules, ChosenOperand } from './rules.js';

/** As a count of instructions, it lies beyond the reach of any conditional branch. */
const UNKNOWN_LENGTH = 2 ** 18;

export interface TextSetting {
  readonly code: AssemblyCode;
  readonly operands: readonly ChosenOperand[];
  /** For the operands. Those of the labels follow. */
  readonly parameters: readonly Parameter[];
  readonly labelCount: number;
  readonly spellings: readonly (string | undefined)[] | undefined;
  readonly unique: string;
  /** Text or a macro elsewhere in the module may stand for any number of instructions. */
  readonly mayUseMacros: boolean;
  /** It must keep no hold on the selection, which is let go before the text is printed. */
  readonly place: { readonly source: Source | undefined; readonly position: Position };
}

/** The row of one statement. Its arguments are the operands, and then the labels. */
export function rowOfText(spell: AssemblyRules<never>['spell'], setting: TextSetting): Opcode {
  const { code, operands, labelCount, spellings, place } = setting;
  const texts = ['\t'];
  const holes: number[] = [];
  const modifiers: string[] = [];
  for (const piece of code.pieces) {
    if (typeof piece === 'string') texts[holes.length] += piece;
    else if (piece.kind === 'unique') texts[holes.length] += setting.unique;
    else if (piece.kind === 'operand' && spellings?.[piece.index] !== undefined)
      texts[holes.length] += spellings[piece.index];
    else {
      holes.push(piece.kind === 'label' ? operands.length + piece.index : piece.index);
      modifiers.push(piece.modifier);
      texts.push('');
    }
  }
  const fill = (hole: number, argument: Argument): string => {
    const operand = operands[holes[hole]];
    const text = spell(argument, modifiers[hole], operand, code);
    if (text !== undefined) return text;
    const way = modifiers[hole] === '' ? 'no modifier' : `the modifier \`${modifiers[hole]}\``;
    const reason = `operand ${holes[hole]} of this assembly, which is \`${operand.code}\`, can't be spelt with ${way}`;
    throw new ModuleError(place.source, place.position, reason);
  };
  const spelling = texts.join('%');
  return opcode(spelling, [...setting.parameters, ...new Array<Parameter>(labelCount).fill(GIVEN)], {
    name: 'assembly',
    encoding: hasText(code) ? undefined : '',
    meaning: Meaning.Assembly,
    flags: Flags.Written,
    length: lengthOf(spelling, setting.mayUseMacros),
    template: { texts, holes, fill },
  });
}

/** One that has none is only a barrier, and needs no assembler. */
export function hasText({ pieces }: AssemblyCode): boolean {
  return pieces.some((piece) => typeof piece !== 'string' || piece.trim() !== '');
}

/** An upper bound: a statement is one instruction, unless it is a directive or a macro. */
function lengthOf(text: string, mayUseMacros: boolean): number {
  const statements = text.split(/[\n;]/).filter((statement) => statement.trim() !== '');
  const isUnknown = mayUseMacros || statements.some((statement) => /(?:^|[:/])\s*\.\w+(?![\w.$]*:)/.test(statement));
  return isUnknown && statements.length > 0 ? UNKNOWN_LENGTH : statements.length;
}
