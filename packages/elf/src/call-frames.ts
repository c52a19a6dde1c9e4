/** The unwind table, `.eh_frame`: DWARF 5, section 6.4, with the augmentations of the Linux Standard Base. */
import { FrameRule } from '@placement/machine-ir';
import { type ByteSink, putByte, putBytes, putInteger, putSigned, putString, putUnsigned } from './bytes.js';
import type { ObjectFormat } from './format.js';
import type { Layout } from './layout.js';
import { ObjectError } from './object.js';
import { type Frame, type Recording, RULE_WORDS } from './recording.js';
import { type Section, SectionFlag, SectionType } from './section.js';
import { Table } from './table.js';

export const EH_FRAME: Section = { name: '.eh_frame', type: SectionType.Bits, flags: SectionFlag.Loaded };

/** How a pointer is stored: as four bytes that count from their own place, to the thing or to a word with its address. */
export enum FrameEncoding {
  Relative = 0x1b,
  RelativeIndirect = 0x9b,
}

enum Instruction {
  Advance1 = 0x02,
  Advance2 = 0x03,
  Advance4 = 0x04,
  OffsetExtended = 0x05,
  RestoreExtended = 0x06,
  RememberState = 0x0a,
  RestoreState = 0x0b,
  DefineCfa = 0x0c,
  DefineCfaRegister = 0x0d,
  DefineCfaOffset = 0x0e,
  OffsetExtendedSigned = 0x11,
  DefineCfaSigned = 0x12,
  DefineCfaOffsetSigned = 0x13,
  NegateReturnAddressState = 0x2d,
  // These hold an operand below `SMALL` in their low bits.
  Advance = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
}

const SMALL = 0x40;
/** Offsets of saved registers count in these. */
const DATA_UNIT = -8;

export function writeCallFrames({ frames }: Recording, layout: Layout, format: ObjectFormat): Table {
  const table = new Table();
  const { buffer } = table;
  const commonEntries = new Map<string, number>();
  for (let index = 0; index < frames.length; index++) {
    const frame = frames[index];
    const { start, rules } = frame;
    const key = augmentationOf(frame) + (frame.personalityPointer?.name ?? '');
    let common = commonEntries.get(key);
    if (common === undefined) commonEntries.set(key, (common = writeCommonEntry(table, frame, format)));

    const entry = table.openLength();
    putInteger(buffer, 4, buffer.length - common);
    table.refer(4, format.distance[4], start);
    putInteger(buffer, 4, layout.distance(frame.end, start));
    putByte(buffer, frame.table === undefined ? 0 : 4);
    if (frame.table !== undefined) table.refer(4, format.distance[4], frame.table);
    let reached = layout.addressOf(start);
    for (let word = 0; word < rules.length; word += RULE_WORDS) {
      const address = layout.ends[start.span + rules[word]] + rules[word + 1];
      advance(buffer, Math.floor((address - reached) / format.instructionAlign));
      reached = address;
      writeRule(buffer, rules[word + 2], rules[word + 3], rules[word + 4]);
    }
    closeEntry(table, entry, index + 1 < frames.length ? 4 : 8);
  }
  return table;
}

function augmentationOf({ table, rules }: Frame): string {
  const usual = table === undefined ? 'zR' : 'zPLR';
  for (let word = 2; word < rules.length; word += RULE_WORDS)
    if (rules[word] === FrameRule.SecondKey) return `${usual}B`;
  return usual;
}

function writeCommonEntry(table: Table, frame: Frame, format: ObjectFormat): number {
  const { buffer } = table;
  const entry = table.openLength();
  // No pointer to another entry, and version 1.
  putBytes(buffer, [0, 0, 0, 0, 1]);
  putString(buffer, augmentationOf(frame));
  putUnsigned(buffer, format.instructionAlign);
  putSigned(buffer, DATA_UNIT);
  putByte(buffer, format.returnAddressColumn);
  if (frame.personalityPointer === undefined) {
    putBytes(buffer, [1, FrameEncoding.Relative]);
  } else {
    putBytes(buffer, [7, FrameEncoding.RelativeIndirect]);
    table.refer(4, format.distance[4], frame.personalityPointer);
    putBytes(buffer, [FrameEncoding.Relative, FrameEncoding.Relative]);
  }
  putBytes(buffer, format.entryRules);
  closeEntry(table, entry, 4);
  return entry;
}

function closeEntry(table: Table, entry: number, align: number): void {
  while (table.buffer.length % align !== 0) putByte(table.buffer, 0);
  table.closeLength(entry);
}

function advance(buffer: ByteSink, units: number): void {
  if (units === 0) return;
  if (units < SMALL) return putByte(buffer, Instruction.Advance + units);
  const size = units < 2 ** 8 ? 1 : units < 2 ** 16 ? 2 : 4;
  putByte(buffer, size === 1 ? Instruction.Advance1 : size === 2 ? Instruction.Advance2 : Instruction.Advance4);
  putInteger(buffer, size, units);
}

function writeRule(buffer: ByteSink, rule: FrameRule, register: number, offset: number): void {
  switch (rule) {
    case FrameRule.Cfa:
      putWithRegister(buffer, offset < 0 ? Instruction.DefineCfaSigned : Instruction.DefineCfa, register);
      return offset < 0 ? putSigned(buffer, inUnits(offset)) : putUnsigned(buffer, offset);
    case FrameRule.CfaRegister:
      return putWithRegister(buffer, Instruction.DefineCfaRegister, register);
    case FrameRule.CfaOffset:
      putByte(buffer, offset < 0 ? Instruction.DefineCfaOffsetSigned : Instruction.DefineCfaOffset);
      return offset < 0 ? putSigned(buffer, inUnits(offset)) : putUnsigned(buffer, offset);
    case FrameRule.SavedAt:
      if (offset > 0) putWithRegister(buffer, Instruction.OffsetExtendedSigned, register);
      else if (register >= SMALL) putWithRegister(buffer, Instruction.OffsetExtended, register);
      else putByte(buffer, Instruction.Offset + register);
      return offset > 0 ? putSigned(buffer, inUnits(offset)) : putUnsigned(buffer, inUnits(offset));
    case FrameRule.Restored:
      if (register >= SMALL) return putWithRegister(buffer, Instruction.RestoreExtended, register);
      return putByte(buffer, Instruction.Restore + register);
    case FrameRule.Remembered:
      return putByte(buffer, Instruction.RememberState);
    case FrameRule.Recalled:
      return putByte(buffer, Instruction.RestoreState);
    case FrameRule.ToggleSigned:
      return putByte(buffer, Instruction.NegateReturnAddressState);
    case FrameRule.SecondKey:
    // The common entry says so.
  }
}

function putWithRegister(buffer: ByteSink, instruction: Instruction, register: number): void {
  putByte(buffer, instruction);
  putUnsigned(buffer, register);
}

function inUnits(offset: number): number {
  if (offset % DATA_UNIT !== 0) throw new ObjectError(`an unwind table can't hold the offset ${offset}`);
  return offset / DATA_UNIT;
}
