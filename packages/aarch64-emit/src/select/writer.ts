import { type FrameObjectId, type InstructionTrait, Role, type ValueId } from '@placement/contracts';
import type { LocalId } from '@placement/ir';
import { type CodeWriter, Selection } from '@placement/lowering';
import { type Argument, type Code, def, type Line, type Register, use, type View } from '../code.js';
import { type Memory, viewOf } from '../code.js';

/** For 1, 2 and 4 bytes. */
const NARROW_ACCESSES = {
  ldr: ['ldrb', 'ldrh', 'ldr'],
  ldrs: ['ldrsb', 'ldrsh', 'ldrsw'],
  str: ['strb', 'strh', 'str'],
};

/** A Selection that declares each instruction's operands from the registers that it names, so the two can't differ. */
export class Writer extends Selection<Code> {
  /** The register that an instruction writes the local to. */
  result(local: LocalId): Register {
    return def(this.valueOf(local), viewOf(this.typeOf(local)));
  }

  emit(mnemonic: string, ...operands: Argument[]): void {
    this.write({ kind: 'plain', mnemonic, arguments: operands }, operands);
  }

  /** Emits an instruction whose first argument is a fresh integer, and gives that for the next to read. */
  compute(view: View, mnemonic: string, ...inputs: Argument[]): Register {
    const value = this.temporary('i64');
    this.emit(mnemonic, def(value, view), ...inputs);
    return use(value, view);
  }

  sequence(operands: readonly Register[], lines: readonly Line[], mnemonic = lines[0][0]): CodeWriter<Code> {
    return this.write({ kind: 'sequence', mnemonic, operands, lines }, operands);
  }

  /** `ldrs` extends the sign. The mnemonic's ending follows from the size. */
  access(verb: 'ldr' | 'ldrs' | 'str', data: Register | string, memory: Memory, size: number, mayPair = true): void {
    const mnemonic = size > 4 ? verb : NARROW_ACCESSES[verb][size >> 1];
    this.code.emit({ kind: 'access', mnemonic, data, memory, size, mayPair });
    this.declare(data);
    this.declare(memory.base);
    this.declare(memory.index);
  }

  frameAddress(value: ValueId, object: FrameObjectId, offset: number): void {
    this.code.emit({ kind: 'frameAddress', mnemonic: 'add', object, offset }).def(value);
  }

  write(code: Code, operands: readonly Argument[], traits?: InstructionTrait): CodeWriter<Code> {
    this.code.emit(code, traits);
    for (let index = 0; index < operands.length; index++) this.declare(operands[index]);
    return this.code;
  }

  private declare(argument: Argument | undefined): void {
    if (typeof argument !== 'object') return;
    if (argument.role === Role.Use) this.code.use(argument.value);
    else if (argument.role === Role.Def) this.code.def(argument.value);
    else this.code.earlyDef(argument.value);
  }
}
