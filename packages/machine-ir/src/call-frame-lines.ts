import type { RegisterId } from '@placement/contracts';
import { immediate, register } from './argument.js';
import { Line } from './line.js';
import { directive, GIVEN, type Opcode, type Parameter } from './opcode.js';

/** Makes the directives that tell an unwinder where the canonical frame address (CFA) and the saved registers are. */
export class CallFrameLines {
  private readonly rows: Readonly<Record<keyof CallFrameLines, Opcode>>;

  /** `names` is by register, each a name or a DWARF number. `separator` stands between two arguments. */
  constructor(names: readonly string[], separator = ',') {
    const named: Parameter = { ...GIVEN, view: { names, size: 0 } };
    this.rows = {
      cfa: directive(`.cfi_def_cfa {0}${separator}{1}`, [named, GIVEN]),
      cfaRegister: directive('.cfi_def_cfa_register {0}', [named]),
      cfaOffset: directive('.cfi_def_cfa_offset {0}', [GIVEN]),
      savedAt: directive(`.cfi_offset {0}${separator}{1}`, [named, GIVEN]),
      restored: directive('.cfi_restore {0}', [named]),
      remembered: directive('.cfi_remember_state'),
      recalled: directive('.cfi_restore_state'),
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
