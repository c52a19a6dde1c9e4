import { type AssemblyCode, type AssemblyOperand, takesResult } from '../assembly.js';
import { type Fields, optional } from '../fields.js';
import type { Operand } from '../operands.js';
import { parseTemplate } from '../text/template.js';
import type { Type } from '../types.js';
import type { BlockWriter, Label } from './block-writer.js';
import type { Input, LocalValue } from './values.js';

/** An operand as a builder's `assembly` takes it. A direct output has a `type`, and each other operand a `value`. */
export interface GivenOperand extends Omit<AssemblyOperand, 'codes'> {
  readonly codes?: readonly string[];
  readonly type?: Type;
  readonly value?: Input;
}

/** What a builder's `assembly` takes beside the template and the operands. */
export interface AssemblyOptions extends Partial<Omit<AssemblyCode, 'pieces' | 'operands'>> {
  /** Where it may jump. */
  readonly labels?: readonly Label[];
}

const FLAG = optional('boolean');
const OPERAND: Fields<GivenOperand> = {
  direction: ['string'],
  codes: optional('array'),
  early: FLAG,
  tie: optional('integer'),
  indirect: FLAG,
  type: optional('string'),
  value: optional('object', 'number', 'bigint', 'boolean'),
};
const OPTIONS: Fields<AssemblyOptions> = {
  clobbers: optional('array'),
  volatile: FLAG,
  dialect: optional('string'),
  alignStack: FLAG,
  labels: optional('array'),
};

export function writeAssembly(
  writer: BlockWriter,
  template: string,
  given: readonly GivenOperand[],
  options: AssemblyOptions,
): LocalValue[] {
  const { check } = writer;
  const pieces = parseTemplate(check.text('the text of assembly', template), check.fail);
  check.fields('the options of assembly', options, OPTIONS);
  const inputs: Operand[] = [];
  const outputs: LocalValue[] = [];
  const operands = check.list('operands', given).map((each, index) => {
    check.fields('an operand of assembly', each, OPERAND);
    const { type, value, codes = [], ...rest } = each;
    const operand: AssemblyOperand = { ...rest, codes };
    const lacks = (field: string) => writer.fail(`operand ${index} of the assembly needs a \`${field}\``);
    if (!takesResult(operand)) inputs.push(writer.operand(value ?? lacks('value'), type));
    else if (value === undefined) outputs.push(writer.local(type ?? lacks('type')));
    else
      writer.fail(
        `operand ${index} of the assembly is an output; give its first \`value\` in an input that is tied to it`,
      );
    return operand;
  });
  const { labels, clobbers = [], volatile = false, ...rest } = options;
  const code = { pieces, operands, clobbers, volatile, ...rest };
  const fields = { code, results: outputs.map(({ id }) => id), arguments: inputs };
  const targets = labels && check.list('labels', labels).map((label) => writer.blockOf(label));
  if (targets === undefined) writer.append({ kind: 'assembly', ...fields });
  else writer.interrupt((next) => ({ kind: 'assemblyJump', ...fields, next, targets }));
  return outputs;
}
