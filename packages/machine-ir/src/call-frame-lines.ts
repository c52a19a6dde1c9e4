import type { RegisterId } from '@placement/contracts';
import { immediate, register } from './argument.js';
import { Line } from './line.js';
import { directive, GIVEN, type Opcode, type Parameter } from './opcode.js';

/** What a directive tells an unwinder. Its arguments are a register, an offset, or those two in this order. */
export enum FrameRule {
  Cfa,
  CfaRegister,
  CfaOffset,
  SavedAt,
  Restored,
  Remembered,
  Recalled,
  /** The return address is signed from here on, or no longer; and all signing is with the second key. */
  ToggleSigned,
  SecondKey,
}

const RULES = new WeakMap<Opcode, FrameRule>();

/** The row of a call-frame directive that `CallFrameLines` lacks. An object's unwind table gets `rule` for it. */
export function frameDirective(rule: FrameRule, spelling: string, parameters?: readonly Parameter[]): Opcode {
  const row = directive(spelling, parameters);
  RULES.set(row, rule);
  return row;
}

export function frameRuleOf(row: Opcode): FrameRule | undefined {
  return RULES.get(row);
}

/** Makes the directives that tell an unwinder where the canonical frame address (CFA) and the saved registers are. */
export class CallFrameLines {
  private readonly rows: Readonly<Record<keyof CallFrameLines, Opcode>>;

  /** `names` is by register, each a name or a DWARF number. `separator` stands between two arguments. */
  constructor(names: readonly string[], separator = ',') {
    const named: Parameter = { ...GIVEN, view: { names, size: 0 } };
    this.rows = {
      cfa: frameDirective(FrameRule.Cfa, `.cfi_def_cfa {0}${separator}{1}`, [named, GIVEN]),
      cfaRegister: frameDirective(FrameRule.CfaRegister, '.cfi_def_cfa_register {0}', [named]),
      cfaOffset: frameDirective(FrameRule.CfaOffset, '.cfi_def_cfa_offset {0}', [GIVEN]),
      savedAt: frameDirective(FrameRule.SavedAt, `.cfi_offset {0}${separator}{1}`, [named, GIVEN]),
      restored: frameDirective(FrameRule.Restored, '.cfi_restore {0}', [named]),
      remembered: frameDirective(FrameRule.Remembered, '.cfi_remember_state'),
      recalled: frameDirective(FrameRule.Recalled, '.cfi_restore_state'),
    };
  }

  /** The CFA lies this far above what the register holds. */
  cfa(base: RegisterId, offset: number): Line {
    return new Line(this.rows.cfa, [register(base), immediate(offset)]);
  }

  cfaRegister(base: RegisterId): Line {
    return new Line(this.rows.cfaRegister, [register(base)]);
  }

  cfaOffset(offset: number): Line {
    return new Line(this.rows.cfaOffset, [immediate(offset)]);
  }

  /** The offset counts from the CFA. */
  savedAt(saved: RegisterId, offset: number): Line {
    return new Line(this.rows.savedAt, [register(saved), immediate(offset)]);
  }

  restored(saved: RegisterId): Line {
    return new Line(this.rows.restored, [register(saved)]);
  }

  /** Before an epilogue. `recalled` brings the rules back for the code after it. */
  remembered(): Line {
    return new Line(this.rows.remembered, []);
  }

  recalled(): Line {
    return new Line(this.rows.recalled, []);
  }
}
