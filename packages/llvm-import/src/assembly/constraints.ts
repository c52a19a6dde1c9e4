/** LLVM's constraint string, such as `=&r,=*m,0,r|i,!i,~{memory}`. Each entry but a clobber is an operand. */
import type { Emitter } from '../function/emitter.js';

export interface Constraint {
  readonly role: 'output' | 'input' | 'label';
  /** Its argument is the address of the operand. */
  readonly indirect: boolean;
  readonly early: boolean;
  /** Each is a list of codes. A number is the output that an input is tied to. */
  readonly alternatives: readonly (readonly string[])[];
}

export interface Constraints {
  readonly operands: readonly Constraint[];
  readonly clobbers: readonly string[];
}

const CLOBBER = /^~\{([^{}]+)\}$/;
/** A `%` only allows the compiler to swap two inputs. */
const OPERAND = /^(=|!|)(\*?)([&%]*)(.+)$/;
/** A register, a tie, two letters after `^`, three after `@3`, or one letter. */
const CODE = /\{[^{}]+\}|\d+|\^..|@3...|[^{}]/gy;
const ROLES = { '=': 'output', '!': 'label', '': 'input' } as const;

/** clang names these for each statement on x86_64. No code relies on either. */
const IDLE_CLOBBERS = ['dirflag', 'fpsr'];

export function parseConstraints(emit: Emitter, text: string): Constraints {
  const operands: Constraint[] = [];
  const clobbers = new Set<string>();
  for (const entry of text === '' ? [] : text.split(',')) {
    const clobber = CLOBBER.exec(entry)?.[1];
    if (clobber === undefined) operands.push(parseOperand(emit, entry));
    else if (!IDLE_CLOBBERS.includes(clobber)) clobbers.add(clobber === 'flags' ? 'cc' : clobber);
  }
  return { operands, clobbers: [...clobbers] };
}

function parseOperand(emit: Emitter, entry: string): Constraint {
  const [, mark = '', star, modifiers = '', rest = ''] = OPERAND.exec(entry) ?? [];
  const alternatives = rest.split('|').map((alternative) => {
    const codes: string[] = alternative.match(CODE) ?? [];
    if (codes.length === 0 || codes.join('') !== alternative)
      throw emit.error(`the constraint \`${entry}\` is malformed`);
    return codes.map((code) => code.replace(/^(?:\^|@3)(?=.)/, ''));
  });
  return {
    role: ROLES[mark as keyof typeof ROLES],
    indirect: star === '*',
    early: modifiers.includes('&'),
    alternatives,
  };
}

/** An operand that has fewer alternatives than the others keeps to its first. */
export function codesOf({ alternatives }: Constraint, alternative: number): readonly string[] {
  return alternatives.at(alternative) ?? alternatives[0];
}

export function tieAmong(codes: readonly string[]): number | undefined {
  const tie = codes.find((code) => /^\d/.test(code));
  return tie === undefined ? undefined : Number(tie);
}
