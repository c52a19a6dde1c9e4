/**
 * What all targets' notations share. `; ` parts a row's instructions, and ` | ` the forms of one. A form is
 * `OPERANDS = WORDS`, with an operand for each hole of the spelling, in order. `1:` defines a local label.
 */
import type { Form, Forms } from './form.js';
import type { Opcode } from '../opcode.js';

/** One form of a row's `encoding`, cut into its operands and its words, for the target to read. */
export interface FormText {
  /** The operands, and the position of each one's argument. */
  readonly names: readonly string[];
  readonly positions: readonly number[];
  readonly words: readonly string[];
}

/**
 * Cuts a row's `encoding` into forms, and has the target read each. `readForm` throws a `RangeError` for a mistake,
 * which is passed on with the row's spelling.
 */
export function compileNotation(row: Opcode, readForm: (row: Opcode, text: FormText) => Form): Forms {
  const { holes } = row.template;
  let first = 0;
  try {
    const forms = (row.encoding ?? '').split('; ').map((instruction) => {
      if (/^\d:$/.test(instruction)) return [localLabel(parseInt(instruction))];
      const texts = instruction.split(' | ').map((form) => split(form, holes.slice(first)));
      const count = texts[0].names.length;
      first += count;
      if (texts.some(({ names, positions }) => names.length !== count || positions.length !== count)) {
        throw new RangeError('a form has too many operands');
      }
      return texts.map((text) => readForm(row, text));
    });
    if (first < holes.length) throw new RangeError('a hole has no operand');
    return forms;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new RangeError(`the encoding of \`${row.spelling}\`, \`${row.encoding}\`: ${cause.message}`, { cause });
  }
}

function split(form: string, holes: readonly number[]): FormText {
  const sides = form.split(' = ');
  const names = sides.length === 1 ? [] : sides[0].split(',');
  return { names, positions: holes.slice(0, names.length), words: sides[sides.length - 1].split(' ') };
}

function localLabel(label: number): Form {
  return {
    encode(_, code) {
      code.defineLocal(label);
      return true;
    },
  };
}
