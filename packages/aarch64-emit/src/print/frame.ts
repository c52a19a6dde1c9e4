/**
 * The frame, from high addresses to low:
 *
 *     incoming stack arguments
 *     callee-saved registers, in pairs
 *     x29 and x30, if it makes calls, moves the stack pointer or asks for them  <- x29
 *     local objects, spill slots
 *     memory from `alloca`
 *     outgoing stack arguments                                                <- sp
 */
import { type Allocation, type FrameObjectId, type Location, type RegisterId } from '@placement/contracts';
import type { Source } from '@placement/ir';
import { alignUp, FrameLayout, type SelectedCode } from '@placement/lowering';
import type { Code, View } from '../code.js';
import { FRAME_POINTER, getMachine, LINK, V0 } from '../machine.js';
import { PROBE_DOWN_TO_X16, UNPROBED } from '../stack-probes.js';
import type { Listing } from './listing.js';
import { spell } from './spelling.js';

/** One or two registers of a class, saved together. */
interface SavedGroup {
  /** How the mnemonic ends, after `ld` or `st`, and then the registers. */
  readonly transfer: string;
  readonly registers: readonly RegisterId[];
  readonly offset: number;
}

export class Frame {
  /** The register that objects and slots are reached from. */
  readonly base: string;
  private readonly layout: FrameLayout;
  private readonly hasRecord: boolean;
  private readonly isDynamic: boolean;
  private readonly isProbed: boolean;
  private readonly saved: SavedGroup[] = [];
  private readonly savedSize: number;
  /** Says that each saved register is back. LLVM's assembler takes only one to a directive. */
  private readonly restores: string;
  private readonly localSize: number;

  constructor(selected: SelectedCode<Code>, allocation: Allocation, source: Source | undefined) {
    this.layout = new FrameLayout(selected, allocation, source);
    this.isDynamic = selected.frame.needsFramePointer;
    this.base = this.isDynamic ? 'x29' : 'sp';
    this.localSize = alignUp(this.layout.size, 16);
    const { framePointer, probeStack = false } = selected.definition;
    this.isProbed = probeStack && this.localSize > UNPROBED;
    this.hasRecord = selected.frame.makesCalls || this.isDynamic || this.isProbed || framePointer === 'always';
    const integers = this.hasRecord ? [FRAME_POINTER, LINK] : [];
    const floats: RegisterId[] = [];
    const { clobbered } = allocation;
    for (let index = 0; index < clobbered.length; index++) {
      const register = clobbered[index];
      if (getMachine().registers[register].savedSize > 0) (register < V0 ? integers : floats).push(register);
    }
    this.addGroups(integers, 'x', 0);
    this.addGroups(floats, 'd', integers.length * 8);
    this.restores = integers
      .concat(floats)
      .map((id) => `.cfi_restore ${getMachine().registers[id].dwarf}`)
      .join('\n\t');
    this.savedSize = alignUp((integers.length + floats.length) * 8, 16);
  }

  private addGroups(ofClass: readonly RegisterId[], view: View, start: number): void {
    for (let first = 0; first < ofClass.length; first += 2) {
      const registers = ofClass.slice(first, first + 2);
      const name = spell(registers[0], view);
      const transfer = registers.length === 2 ? `p ${name}, ${spell(registers[1], view)}` : `r ${name}`;
      this.saved.push({ transfer, registers, offset: start + first * 8 });
    }
  }

  /** Where `alloca`'s latest memory starts, above the stack pointer. */
  get outgoingSize(): number {
    return this.layout.outgoingSize;
  }

  /** How far the base lies below the canonical frame address. */
  get depth(): number {
    return this.fromBase(this.localSize + this.savedSize);
  }

  offsetOfObject(object: FrameObjectId): number {
    return this.fromBase(this.layout.offsetOfObject(object, this.localSize + this.savedSize));
  }

  offsetOfSlot(slot: Location): number {
    return this.fromBase(this.layout.offsetOfSlot(slot, this.localSize + this.savedSize));
  }

  private fromBase(offset: number): number {
    return this.isDynamic ? offset - this.localSize : offset;
  }

  printPrologue(listing: Listing): void {
    const { savedSize, localSize } = this;
    for (const { transfer, offset } of this.saved) {
      listing.add(`st${transfer}, ${offset === 0 ? `[sp, #-${savedSize}]!` : `[sp, #${offset}]`}`);
      if (offset === 0) listing.add(`.cfi_def_cfa_offset ${savedSize}`);
    }
    for (const { registers, offset } of this.saved) {
      registers.forEach((register, index) => {
        listing.add(`.cfi_offset ${getMachine().registers[register].dwarf}, ${offset + index * 8 - savedSize}`);
      });
    }
    if (this.hasRecord) {
      listing.add('mov x29, sp');
      listing.add('.cfi_def_cfa_register 29');
    }
    listing.addOffset(this.isProbed ? 'x16' : 'sp', 'sp', -localSize);
    if (this.isProbed) for (const line of PROBE_DOWN_TO_X16) listing.add(line);
    if (!this.hasRecord && localSize > 0) listing.add(`.cfi_def_cfa_offset ${savedSize + localSize}`);
  }

  /** Takes the frame down, and leaves by the given instruction. It touches no register that carries a value away. */
  printExit(listing: Listing, exit: string): void {
    const { savedSize, localSize } = this;
    if (savedSize + localSize === 0) return listing.add(exit);
    listing.add('.cfi_remember_state');
    if (this.hasRecord && (this.isDynamic || localSize > 0)) listing.add('mov sp, x29');
    else listing.addOffset('sp', 'sp', localSize);
    listing.add(`.cfi_def_cfa 31, ${savedSize}`);
    for (let index = this.saved.length - 1; index >= 0; index--) {
      const { transfer, offset } = this.saved[index];
      listing.add(`ld${transfer}, ${offset === 0 ? `[sp], #${savedSize}` : `[sp, #${offset}]`}`);
    }
    if (savedSize > 0) {
      listing.add('.cfi_def_cfa_offset 0');
      listing.add(this.restores);
    }
    listing.add(exit);
    listing.add('.cfi_restore_state');
  }
}
