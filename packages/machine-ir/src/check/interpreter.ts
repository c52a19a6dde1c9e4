/**
 * Runs lines on scrambled 64-bit numbers: random interpretation (Gulwani and Necula 2003). Moves, sums and addresses
 * are worked out for real, so all ways to write one of them agree. Any other result is a hash of the row and its
 * inputs. Equal code always gives equal numbers, and unequal code does so about once in 2^32 times.
 */
import { NONE, type RegisterId } from '@placement/contracts';
import { type Argument, Base, Kind, Stepping } from '../argument.js';
import type { InstructionSet } from '../instruction-set.js';
import type { Line } from '../line.js';
import { Access, Flags, Meaning, type Opcode, type Parameter } from '../opcode.js';

export function mix(hash: number, value: number): number {
  const product = Math.imul(Math.imul(hash, 0x2c1b3c6d) ^ value, 0x9e3779b1);
  const folded = Math.imul(product ^ (product >>> 15), 0x85ebca6b);
  return folded ^ (folded >>> 13);
}

export function mixText(hash: number, text: string): number {
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

/** Keeps the hashes of different things apart. */
enum Salt {
  Register = 101,
  Load,
  Store,
  Sign,
  Compare,
  FlagsKey,
  Flags,
}

export function flagsNamed(key: number): number {
  return mix(Salt.FlagsKey, key);
}

export class Interpreter {
  /** The value in hand, in two halves. */
  low = 0;
  high = 0;
  flags = 0;
  /** The first `writtenCount` are the registers written since `reset`. Any other holds what `initial` gives. */
  readonly written: RegisterId[] = [];
  writtenCount = 0;
  /** The first `effectCount` are a hash for each access to memory and each line that isn't worked out, in order. */
  readonly effects: number[] = [];
  effectCount = 0;
  private readonly lows: number[] = [];
  private readonly highs: number[] = [];
  /** Counts the effects that may have changed memory. */
  private epoch = 0;
  private steppedAfter: Argument | undefined = undefined;

  constructor(protected readonly set: InstructionSet) {}

  reset(): void {
    this.writtenCount = this.effectCount = this.epoch = 0;
  }

  run({ opcode, args, flagsKey }: Line): void {
    const { meaning, parameters } = opcode;
    let outcome = 0;
    switch (meaning) {
      case Meaning.Move:
        this.fetch(args[1], parameters[1]);
        if (opcode.extendsSign) this.scramble(this.mixed(Salt.Sign));
        this.put(args[0], parameters[0]);
        break;
      case Meaning.Zero:
        this.low = this.high = 0;
        this.put(args[0], parameters[0]);
        break;
      case Meaning.Address:
        this.locate(args[1]);
        this.put(args[0], parameters[0]);
        break;
      case Meaning.Add:
      case Meaning.Subtract:
      case Meaning.And:
      case Meaning.Insert:
        this.combine(meaning, args, parameters);
        this.put(args[0], parameters[0]);
        break;
      case Meaning.LoadPair:
      case Meaning.StorePair:
        this.runPair(opcode, args);
        break;
      case Meaning.Compare:
        outcome = this.compare(args, parameters);
        break;
      default: {
        const row = mixText(opcode.flags & Flags.Read ? this.flags : 0, opcode.formOf.spelling);
        outcome = this.compute(row, args, parameters);
      }
    }
    if (opcode.flags & Flags.Written) {
      this.flags = flagsKey === NONE ? mix(mix(Salt.Flags, meaning), outcome || this.low) : flagsNamed(flagsKey);
    }
    if (this.steppedAfter !== undefined) this.step(this.steppedAfter);
  }

  read(register: RegisterId): void {
    const index = this.indexOf(register);
    if (index < this.writtenCount) {
      this.low = this.lows[index];
      this.high = this.highs[index];
    } else if (register === this.set.zero) this.low = this.high = 0;
    else this.initial(register);
  }

  /** Whether the register holds the same here as there. */
  agreesWith(other: Interpreter, register: RegisterId): boolean {
    this.read(register);
    other.read(register);
    return this.low === other.low && this.high === other.high;
  }

  protected initial(register: RegisterId): void {
    this.scramble(mix(Salt.Register, register));
  }

  protected scramble(hash: number): void {
    this.low = hash;
    this.high = mix(hash, 1);
  }

  /** Both take the value in hand as the address. */
  protected load(size: number): void {
    this.scramble(mix(this.note(mix(this.mixed(Salt.Load), size)), this.epoch));
  }

  protected store(size: number, low: number, high: number): void {
    this.note(mix(mix(mix(this.mixed(Salt.Store), size), low), high));
    this.epoch++;
  }

  protected mask(low: number, high: number): void {
    this.low &= low;
    this.high &= high;
  }

  private indexOf(register: RegisterId): number {
    let index = 0;
    while (index < this.writtenCount && this.written[index] !== register) index++;
    return index;
  }

  private write(register: RegisterId): void {
    if (register === this.set.zero) return;
    const index = this.indexOf(register);
    if (index === this.writtenCount) this.written[this.writtenCount++] = register;
    this.lows[index] = this.low;
    this.highs[index] = this.high;
  }

  private note(effect: number): number {
    return (this.effects[this.effectCount++] = effect);
  }

  private mixed(hash: number): number {
    return mix(mix(hash, this.low), this.high);
  }

  /** A byte or two may leave the rest of a register as it was, so they equal nothing wider. */
  private narrow(size: number): void {
    if (size === 4) this.high = 0;
    else if (size === 1 || size === 2) {
      this.low &= (1 << (8 * size)) - 1;
      this.high = size;
    }
  }

  private add(low: number, high: number): void {
    const sum = (this.low + low) | 0;
    const carry = ((this.low & low) | ((this.low | low) & ~sum)) >>> 31;
    this.low = sum;
    this.high = (this.high + high + carry) | 0;
  }

  private fetch(argument: Argument, { access, view }: Parameter): void {
    if (argument.kind === Kind.Register) this.read(argument.id);
    else if (argument.kind === Kind.Immediate) {
      this.low = argument.offset;
      this.high = argument.wide === undefined ? argument.offset >> 31 : Number(BigInt.asIntN(32, argument.wide >> 32n));
    } else if (argument.kind === Kind.Label) this.scramble(argument.id);
    else {
      this.locate(argument);
      if (argument.kind === Kind.Memory && access !== Access.None) this.load(view.size);
    }
    this.narrow(view.size);
  }

  private put(argument: Argument, { view }: Parameter): void {
    this.narrow(view.size);
    if (argument.kind === Kind.Register) return this.write(argument.id);
    const { low, high } = this;
    this.locate(argument);
    this.store(view.size, low, high);
  }

  private locate(argument: Argument): void {
    const { offset, index, mode, stepping, symbol } = argument;
    if (stepping === Stepping.Before) return this.step(argument);
    this.low = this.high = 0;
    if (index !== NONE) {
      this.read(index);
      if (mode !== this.set.plainIndexMode) this.scramble(this.mixed(mode));
    }
    if (symbol !== '') this.scramble(mixText(this.mixed(mode), symbol));
    if (argument.base === Base.Register) {
      const { low, high } = this;
      this.read(argument.id);
      this.add(low, high);
    }
    if (stepping === Stepping.After) this.steppedAfter = argument;
    else this.add(offset | 0, Math.floor(offset / 2 ** 32));
  }

  private step({ id, offset }: Argument): void {
    this.read(id);
    this.add(offset, offset >> 31);
    this.write(id);
    this.steppedAfter = undefined;
  }

  private combine(meaning: Meaning, args: readonly Argument[], parameters: readonly Parameter[]): void {
    this.fetch(args[2], parameters[2]);
    const { low, high } = this;
    this.fetch(args[1], parameters[1]);
    if (meaning === Meaning.Add) this.add(low, high);
    else if (meaning === Meaning.And) this.mask(low, high);
    else if (meaning === Meaning.Subtract) {
      this.add(~low, ~high);
      this.add(1, 0);
    } else {
      // A shift counts modulo 32.
      const shift = args[3].offset;
      if (shift < 32) this.low = (this.low & ~(0xffff << shift)) | (low << shift);
      else this.high = (this.high & ~(0xffff << shift)) | (low << shift);
    }
  }

  private runPair({ meaning, parameters, extendsSign }: Opcode, args: readonly Argument[]): void {
    const isLoad = meaning === Meaning.LoadPair;
    const size = parameters[isLoad ? 2 : 0].view.size / 2;
    this.locate(args[isLoad ? 2 : 0]);
    const { low: addressLow, high: addressHigh } = this;
    for (let half = 0; half < 2; half++) {
      if (!isLoad) this.fetch(args[1 + half], parameters[1 + half]);
      const { low, high } = this;
      this.low = addressLow;
      this.high = addressHigh;
      this.add(half * size, 0);
      if (!isLoad) {
        this.store(size, low, high);
        continue;
      }
      this.load(size);
      this.narrow(size);
      if (extendsSign) this.scramble(this.mixed(Salt.Sign));
      this.put(args[half], parameters[half]);
    }
  }

  private compare(args: readonly Argument[], parameters: readonly Parameter[]): number {
    const { size } = parameters[0].view;
    this.fetch(args[0], parameters[0]);
    const left = this.mixed(mix(Salt.Compare, size));
    if (args.length > 1) this.fetch(args[1], parameters[1]);
    else this.low = this.high = 0;
    this.narrow(size);
    return this.note(this.mixed(left));
  }

  private compute(row: number, args: readonly Argument[], parameters: readonly Parameter[]): number {
    let hash = row;
    for (let index = 0; index < args.length; index++) {
      if (args[index].kind === Kind.Memory) this.locate(args[index]);
      else if (parameters[index].access === Access.Writes) continue;
      else this.fetch(args[index], parameters[index]);
      hash = this.mixed(hash);
    }
    const outcome = mix(this.note(hash), this.epoch++);
    for (let index = 0; index < args.length; index++) {
      if (args[index].kind !== Kind.Register || parameters[index].access < Access.Writes) continue;
      this.scramble(mix(outcome, index));
      this.write(args[index].id);
    }
    return outcome;
  }
}
