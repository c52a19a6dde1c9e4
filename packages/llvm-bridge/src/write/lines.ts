/** Instructions with physical registers, which still lack their `killed` and `dead` flags. */
import { type Instruction, isRegisterOperand, type Operand, printInstruction } from '../mir/instruction.js';
import { type Named, spell } from '../targets/register-file.js';

export interface Assigned {
  readonly named: Named;
  readonly isDef: boolean;
  readonly isImplicit: boolean;
  readonly isUndef: boolean;
  readonly isEarly: boolean;
  /** Whether later passes may choose another register. */
  readonly isRenamable: boolean;
  readonly tie: string;
  /** For a use, that it is the last; for a def, that there is none. */
  endsLife: boolean;
}

export interface Line {
  /** It gives all but the operands. */
  form: Instruction;
  operands: (Assigned | Operand)[];
  /** It repeats an instruction in another place, where the condition flags may be live. */
  readonly isRepeat: boolean;
}

export function assigned(named: Named, isDef: boolean, traits: Partial<Assigned> = {}): Assigned {
  const { isImplicit = false, isUndef = false, isEarly = false, isRenamable = !isImplicit, tie = '' } = traits;
  return { named, isDef, isImplicit, isUndef, isEarly, isRenamable, tie, endsLife: false };
}

export function isAssigned(operand: Assigned | Operand): operand is Assigned {
  return typeof operand === 'object' && 'named' in operand;
}

/** The explicit defs at the start of the operands are its results. */
export function newLine(opcode: string, operands: Line['operands'], memory = ''): Line {
  const resultCount = operands.filter((one) => isAssigned(one) && one.isDef && !one.isImplicit).length;
  return { form: { flags: '', opcode, operands: [], resultCount, notes: [], memory }, operands, isRepeat: false };
}

export function printLine({ form, operands }: Line): string {
  const texts = operands.map((operand, at) => {
    if (isAssigned(operand)) return printAssigned(operand, at < form.resultCount);
    return isRegisterOperand(operand) ? operand.text : operand;
  });
  return printInstruction(form, texts);
}

function printAssigned(operand: Assigned, isResult: boolean): string {
  const { isDef, isImplicit } = operand;
  let text = isImplicit ? (isDef ? 'implicit-def ' : 'implicit ') : isDef && !isResult ? 'def ' : '';
  if (operand.endsLife) text += isDef ? 'dead ' : 'killed ';
  if (operand.isUndef) text += 'undef ';
  if (operand.isEarly) text += 'early-clobber ';
  if (operand.isRenamable) text += 'renamable ';
  return `${text}$${spell(operand.named)}${operand.tie}`;
}
