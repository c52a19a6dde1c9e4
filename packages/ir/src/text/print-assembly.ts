import { type AssemblyCode, takesResult } from '../assembly.js';
import { quoteText, quoteTexts } from './lexicon.js';
import { printTemplate } from './template.js';

/** All of the statement between its results and its labels. */
export function printAssembly(code: AssemblyCode, inputs: readonly string[]): string {
  let next = 0;
  const operands = code.operands.map((operand) =>
    [
      operand.direction,
      operand.early && 'early',
      operand.indirect && 'indirect',
      operand.tie !== undefined && `tied ${operand.tie}`,
      operand.codes.length > 0 && quoteTexts(operand.codes),
      !takesResult(operand) && inputs[next++],
    ]
      .filter(Boolean)
      .join(' '),
  );
  return [
    'assembly',
    code.volatile && 'volatile',
    code.alignStack && 'align_stack',
    code.dialect !== undefined && `dialect ${quoteText(code.dialect)}`,
    quoteText(printTemplate(code.pieces)),
    operands.length > 0 && `(${operands.join(', ')})`,
    code.clobbers.length > 0 && `clobbers ${quoteTexts(code.clobbers)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
