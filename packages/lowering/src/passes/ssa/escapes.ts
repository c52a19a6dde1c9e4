import type { Instruction, Load, Operand, Phi, Store, Terminator } from '@placement/ir';
import { isIntegerConstant, unsignedValue } from '../clean/fold.js';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import { StepReader } from '../step-reader.js';
import { FrameObject } from './frame-object.js';

/** The fields of a longer copy or fill would only be spilled. */
const LARGEST_BULK_ACCESS = 128;

export interface Pointer {
  readonly object: FrameObject;
  readonly offset: number;
}

/** A small `memcpy` or `memmove`, or a small `memset` of a constant byte. */
export interface BulkAccess {
  readonly destination: Operand;
  /** An address, or the byte. */
  readonly source: Operand | bigint;
  readonly size: number;
}

export function isPlainAccess(instruction: Instruction): instruction is (Load | Store) & { access: 'plain' } {
  return (instruction.kind === 'load' || instruction.kind === 'store') && instruction.access === 'plain';
}

export function bulkAccessOf(instruction: Instruction): BulkAccess | undefined {
  if (instruction.kind !== 'intrinsic') return undefined;
  const { name } = instruction;
  if (name !== 'memcpy' && name !== 'memmove' && name !== 'memset') return undefined;
  const [destination, source, length] = instruction.arguments;
  if (!isIntegerConstant(length) || unsignedValue(length) > LARGEST_BULK_ACCESS) return undefined;
  const size = Number(length.value);
  if (name !== 'memset') return { destination, source, size };
  return isIntegerConstant(source) ? { destination, source: unsignedValue(source), size } : undefined;
}

/** Finds the frame objects whose addresses serve only plain accesses at constant offsets. */
export class Escapes {
  readonly objects: FrameObject[] = [];
  private readonly pointers: (Pointer | undefined)[];
  private readonly copies: { to: Pointer; from: Pointer; size: number }[] = [];
  private readonly reader = new StepReader();
  private escaped = 0;

  constructor(
    private readonly draft: Draft,
    flow: ControlFlow,
  ) {
    this.pointers = new Array<Pointer | undefined>(draft.locals.length);
    this.findObjects(flow);
    this.findAccesses(flow);
    // Both ways, since a chain of temporaries may have its typed accesses at either end.
    for (const { to, from, size } of [...this.copies, ...this.copies.toReversed()]) {
      if (!to.object.promotable || !from.object.promotable) continue;
      to.object.imitate(to.offset, from.object, from.offset, size);
      from.object.imitate(from.offset, to.object, to.offset, size);
    }
  }

  /** Where the operand points, if that is into an object that hasn't escaped. */
  pointerOf(operand: Operand | bigint): Pointer | undefined {
    const pointer = typeof operand === 'number' ? this.pointers[operand] : undefined;
    return pointer?.object.promotable ? pointer : undefined;
  }

  private findObjects(flow: ControlFlow): void {
    const { blocks, locals, contents } = this.draft;
    for (let rank = 0, unseen = contents.reserves; unseen > 0 && rank < flow.order.length; rank++) {
      const { instructions } = blocks[flow.order[rank]];
      for (let index = 0; index < instructions.length; index++) {
        const instruction = instructions[index];
        if (instruction.kind !== 'reserve') continue;
        unseen--;
        if (locals[instruction.result].mutable) continue;
        const object = new FrameObject(instruction.result, instruction.size);
        this.objects.push(object);
        this.pointers[instruction.result] = { object, offset: 0 };
      }
    }
  }

  private findAccesses({ order }: ControlFlow): void {
    const { blocks } = this.draft;
    // In optimised input each object escapes, and often early.
    for (let rank = 0; rank < order.length && this.escaped < this.objects.length; rank++) {
      const { instructions, terminator } = blocks[order[rank]];
      for (let index = 0; index < instructions.length; index++) {
        if (this.readsPointer(instructions[index])) this.noteInstruction(instructions[index]);
      }
      this.escapeOperands(terminator);
    }
    for (let rank = 0; rank < order.length && this.escaped < this.objects.length; rank++) {
      const { phis } = blocks[order[rank]];
      for (let index = 0; index < phis.length; index++) this.escapeOperands(phis[index]);
    }
  }

  private readsPointer(step: Instruction): boolean {
    const { reader } = this;
    reader.read(step);
    for (let index = 0; index < reader.useCount; index++) if (this.pointerOf(reader.uses[index])) return true;
    return false;
  }

  private noteInstruction(instruction: Instruction): void {
    if (isPlainAccess(instruction)) this.noteAccess(instruction);
    else if (!this.derivePointer(instruction) && !this.noteBulkAccess(instruction)) this.escapeOperands(instruction);
  }

  private escapeOperands(step: Instruction | Phi | Terminator): void {
    const { reader } = this;
    reader.read(step);
    for (let index = 0; index < reader.useCount; index++) this.escape(reader.uses[index]);
  }

  private escape(operand: Operand): void {
    const pointer = this.pointerOf(operand);
    if (pointer === undefined) return;
    pointer.object.promotable = false;
    this.escaped++;
  }

  private noteAccess(access: Load | Store): void {
    if (access.kind === 'store') this.escape(access.value);
    const pointer = this.pointerOf(access.address);
    pointer?.object.noteScalar(
      pointer.offset,
      this.draft.typeOf(access.kind === 'load' ? access.result : access.value),
    );
  }

  private noteBulkAccess(instruction: Instruction): boolean {
    const access = bulkAccessOf(instruction);
    if (access === undefined) return false;
    const { size } = access;
    const [to, from] = [this.pointerOf(access.destination), this.pointerOf(access.source)];
    to?.object.noteBytes(to.offset, size);
    from?.object.noteBytes(from.offset, size);
    if (to !== undefined && from !== undefined) this.copies.push({ to, from, size });
    return true;
  }

  private derivePointer(instruction: Instruction): boolean {
    if (instruction.kind !== 'address' && instruction.kind !== 'copy') return false;
    const base = this.pointerOf(instruction.kind === 'copy' ? instruction.value : instruction.base);
    if (base === undefined || this.draft.locals[instruction.result].mutable) return false;
    let { offset } = base;
    if (instruction.kind === 'address') {
      const { index, scale } = instruction;
      if (index !== undefined && !isIntegerConstant(index)) return false;
      offset += instruction.offset + Number(index?.value ?? 0) * scale;
    }
    this.pointers[instruction.result] = { object: base.object, offset };
    return true;
  }
}
