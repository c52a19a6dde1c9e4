import { doubled, newIntegers } from '@placement/contracts';
import type { Argument } from '../argument.js';

/** A target's jumps. A `form` is 32 bits of its own, and a distance counts from the jump's first byte. */
export interface Jumps {
  sizeOf(form: number, isLong: boolean): number;
  isShort(form: number, distance: number): boolean;
  /** It throws if the form doesn't span the distance. */
  write(bytes: Uint8Array, at: number, form: number, distance: number, isLong: boolean): void;
  /** Writes the long form of a jump to a symbol, for the linker to finish. Without it, all jumps are to labels. */
  writeRelocated?(bytes: Uint8Array, at: number, form: number, symbol: string, offset: number): CodeRelocation;
}

/** What the linker fills in. The field itself is left zero. */
export interface CodeRelocation {
  readonly at: number;
  /** The psABI's number. */
  readonly type: number;
  /** As the assembler spells it. */
  readonly symbol: string;
  readonly addend: number;
}

/** Four bytes, the lowest first. */
export function writeWord(bytes: Uint8Array, at: number, word: number): void {
  bytes[at] = word;
  bytes[at + 1] = word >> 8;
  bytes[at + 2] = word >> 16;
  bytes[at + 3] = word >> 24;
}

/** A local label such as `1:`, or a jump to one. */
interface Local {
  readonly label: number;
  readonly at: number;
  readonly jumpsBefore: number;
  readonly form: number;
}

/** Encoded lines, before they are laid out: each jump is still a gap of its short size. */
export class CodeBuffer {
  bytes: Uint8Array = new Uint8Array(4096);
  length = 0;
  /** In the order of their places, as the jumps are. */
  relocations: CodeRelocation[] = [];
  jumpCount = 0;
  jumpPlaces: Int32Array = newIntegers(64);
  jumpForms: Int32Array = newIntegers(64);
  /** Each is a label or a symbol. */
  readonly jumpTargets: Argument[] = [];
  private readonly localLabels: Local[] = [];
  private forwardJumps: Local[] = [];

  constructor(private readonly jumps: Jumps) {}

  /** For the next function. */
  clear(): void {
    const { forwardJumps } = this;
    if (forwardJumps.length > 0) throw new RangeError(`no local label \`${forwardJumps[0].label}:\` follows its jump`);
    this.length = this.jumpCount = this.localLabels.length = 0;
    this.relocations = [];
  }

  /** Gives the bytes, with room for this many more. */
  reserve(count: number): Uint8Array {
    if (this.length + count <= this.bytes.length) return this.bytes;
    const longer = new Uint8Array(2 * (this.length + count));
    longer.set(this.bytes);
    return (this.bytes = longer);
  }

  relocate(at: number, type: number, symbol: string, addend: number): void {
    this.relocations.push({ at, type, symbol, addend });
  }

  jump(target: Argument, form: number): void {
    const jump = this.jumpCount++;
    if (jump === this.jumpPlaces.length) {
      this.jumpPlaces = doubled(this.jumpPlaces);
      this.jumpForms = doubled(this.jumpForms);
    }
    this.jumpPlaces[jump] = this.leaveGap(form);
    this.jumpForms[jump] = form;
    this.jumpTargets[jump] = target;
  }

  /** Local labels stay within one instruction of the Problem, so jumps to them are short, and are settled here. */
  defineLocal(label: number): void {
    const defined = (this.localLabels[label] = { label, at: this.length, jumpsBefore: this.jumpCount, form: 0 });
    for (const jump of this.forwardJumps) if (jump.label === label) this.settle(jump, defined);
    this.forwardJumps = this.forwardJumps.filter((jump) => jump.label !== label);
  }

  jumpToLocal(label: number, isForward: boolean, form: number): void {
    const jump = { label, at: this.leaveGap(form), jumpsBefore: this.jumpCount, form };
    if (isForward) return void this.forwardJumps.push(jump);
    const defined = this.localLabels.at(label);
    if (defined === undefined) throw new RangeError(`no local label \`${label}:\` stands before its jump`);
    this.settle(jump, defined);
  }

  private settle(jump: Local, { label, at, jumpsBefore }: Local): void {
    if (jump.jumpsBefore !== jumpsBefore) throw new RangeError(`a jump that may grow is on the way to \`${label}:\``);
    this.jumps.write(this.bytes, jump.at, jump.form, at - jump.at, false);
  }

  private leaveGap(form: number): number {
    const size = this.jumps.sizeOf(form, false);
    this.reserve(size);
    this.length += size;
    return this.length - size;
  }
}
