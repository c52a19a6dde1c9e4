/** One way to encode one instruction: a word of fixed bits, to which each operand adds its own. */
import { NONE } from '@placement/contracts';
import { type Argument, type CodeBuffer, type Form, Kind, writeWord } from '@placement/machine-ir';
import type { Relocation } from '../opcodes/operands.js';
import type { Bits } from './immediate-operands.js';
import type { Types } from './relocations.js';

export interface RegisterOperand {
  /** Which of the row's arguments it is. */
  readonly position: number;
  /** By id: the register's number, or `NONE` if the operand doesn't take it. */
  readonly numbers: readonly number[];
  /** Times the number, it gives that in each of the operand's fields. */
  readonly factor: number;
}

export interface OtherOperand {
  readonly position: number;
  readonly positionBefore: number;
  readonly bitsOf: Bits;
}

/** What becomes of the word, by the argument at `position`. */
export enum Ending {
  Plain,
  /** If the argument has a symbol. */
  Relocated,
  Jump,
  /** To the local label of the argument's number. */
  ForwardJump,
  BackwardJump,
}

/** The notation's reader fills it in. */
export class Aarch64Form implements Form {
  word = 0;
  readonly registers: RegisterOperand[] = [];
  readonly others: OtherOperand[] = [];
  ending = Ending.Plain;
  position = 0;
  types: Types = {};

  encode(args: readonly Argument[], code: CodeBuffer): boolean {
    const { registers, others, ending } = this;
    let { word } = this;
    for (let index = 0; index < registers.length; index++) {
      const { position, numbers, factor } = registers[index];
      const { kind, id } = args[position];
      if (kind !== Kind.Register || numbers[id] === NONE) return false;
      word |= numbers[id] * factor;
    }
    for (let index = 0; index < others.length; index++) {
      const { position, positionBefore, bitsOf } = others[index];
      const bits = bitsOf(args[position], args[positionBefore]);
      if (bits === NONE) return false;
      word |= bits;
    }
    if (ending >= Ending.Jump) {
      const target = args[this.position];
      if (ending === Ending.Jump) code.jump(target, word);
      else code.jumpToLocal(target.offset, ending === Ending.ForwardJump, word);
      return true;
    }
    if (ending === Ending.Relocated && !this.relocate(args[this.position], code)) return false;
    writeWord(code.reserve(4), code.length, word);
    code.length += 4;
    return true;
  }

  private relocate({ symbol, mode, offset }: Argument, code: CodeBuffer): boolean {
    if (symbol === '') return true;
    const type = this.types[mode as Relocation];
    if (type !== undefined) code.relocate(code.length, type, symbol, offset);
    return type !== undefined;
  }
}
