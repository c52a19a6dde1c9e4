/** The line table, `.debug_line`: DWARF 5, section 6.2. Each section that has rows is one sequence. */
import { type ByteSink, putByte, putBytes, putInteger, putSigned, putString, putUnsigned } from './bytes.js';
import type { ObjectFormat } from './format.js';
import type { Layout } from './layout.js';
import { newLabel, type Recording, ROW_WORDS } from './recording.js';
import { type Section, SectionFlag, SectionType } from './section.js';
import { Table } from './table.js';
import { LineFlag } from './writer.js';

export const DEBUG_LINE: Section = { name: '.debug_line', type: SectionType.Bits, flags: SectionFlag.None };

export interface SourceFiles {
  readonly directory: string;
  readonly files: readonly string[];
}

enum Standard {
  Copy = 1,
  AdvanceAddress = 2,
  AdvanceLine = 3,
  SetFile = 4,
  SetColumn = 5,
  NegateStatement = 6,
  AddConstant = 8,
  SetPrologueEnd = 10,
}

/** An extended opcode is a zero, a length and its number. */
const END_SEQUENCE = [0, 1, 1];
const SET_ADDRESS = [0, 9, 2];
/** Of each standard opcode. */
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

/** A special opcode adds one of `LINE_RANGE` numbers from `LINE_BASE` to the line, and some units to the address. */
const FIRST_SPECIAL = 13;
const LINE_BASE = -5;
const LINE_RANGE = 14;
/** What `AddConstant` adds. */
const CONSTANT_UNITS = 17;

const [PATH, DIRECTORY_INDEX] = [1, 2];
const [FORM_STRING, FORM_UNSIGNED] = [0x08, 0x0f];

export function writeLineProgram(
  recording: Recording,
  layout: Layout,
  format: ObjectFormat,
  files: SourceFiles,
): Table {
  const { rows } = recording;
  const table = new Table();
  const unit = table.openLength();
  writeHeader(table, format, files);
  const sequences = new Map<number, number[]>();
  for (let row = 0; row < rows.length; row += ROW_WORDS) {
    const section = layout.sections[rows[row]];
    if (sequences.get(section)?.push(row) === undefined) sequences.set(section, [row]);
  }
  for (const sequence of sequences.values()) writeSequence(table, rows, sequence, layout, format);
  table.closeLength(unit);
  return table;
}

function writeHeader(table: Table, { instructionAlign }: ObjectFormat, { directory, files }: SourceFiles): void {
  const { buffer } = table;
  // The version, the size of an address, and no segment selector.
  putInteger(buffer, 2, 5);
  putBytes(buffer, [8, 0]);
  const header = table.openLength();
  // An instruction is one operation, and a row is a statement at first.
  putBytes(buffer, [instructionAlign, 1, 1, LINE_BASE, LINE_RANGE, FIRST_SPECIAL, ...OPERAND_COUNTS]);
  putBytes(buffer, [1, PATH, FORM_STRING, 1]);
  putString(buffer, directory);
  putBytes(buffer, [2, PATH, FORM_STRING, DIRECTORY_INDEX, FORM_UNSIGNED]);
  putUnsigned(buffer, files.length);
  for (const path of files) {
    putString(buffer, path);
    putByte(buffer, 0);
  }
  table.closeLength(header);
}

function writeSequence(
  table: Table,
  rows: readonly number[],
  sequence: readonly number[],
  { ends, sections, sectionSizes }: Layout,
  format: ObjectFormat,
): void {
  const { buffer } = table;
  const [first] = sequence;
  let address = ends[rows[first]] + rows[first + 1];
  let file = 1;
  let line = 1;
  let column = 0;
  let statement: number = LineFlag.Statement;
  for (let index = 0; index < sequence.length; index++) {
    const row = sequence[index];
    const flags = rows[row + 5];
    if (rows[row + 2] !== file) putWithOperand(buffer, Standard.SetFile, (file = rows[row + 2]));
    if (rows[row + 4] !== column) putWithOperand(buffer, Standard.SetColumn, (column = rows[row + 4]));
    if ((flags & LineFlag.Statement) !== statement) putByte(buffer, Standard.NegateStatement);
    statement = flags & LineFlag.Statement;
    if (flags & LineFlag.PrologueEnd) putByte(buffer, Standard.SetPrologueEnd);
    if (index === 0) {
      putBytes(buffer, SET_ADDRESS);
      table.refer(8, format.address[8], { ...newLabel(''), span: rows[row], offset: rows[row + 1] });
    }
    const next = ends[rows[row]] + rows[row + 1];
    addRow(buffer, rows[row + 3] - line, Math.floor((next - address) / format.instructionAlign));
    address = next;
    line = rows[row + 3];
  }
  const rest = Math.floor((sectionSizes[sections[rows[first]]] - address) / format.instructionAlign);
  if (rest === CONSTANT_UNITS) putByte(buffer, Standard.AddConstant);
  else if (rest > 0) putWithOperand(buffer, Standard.AdvanceAddress, rest);
  putBytes(buffer, END_SEQUENCE);
}

function addRow(buffer: ByteSink, lines: number, units: number): void {
  const isFar = lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE;
  if (isFar) {
    putByte(buffer, Standard.AdvanceLine);
    putSigned(buffer, lines);
  }
  if (units === 0 && (isFar || lines === 0)) return putByte(buffer, Standard.Copy);
  const inPlace = FIRST_SPECIAL + (isFar ? 0 : lines) - LINE_BASE;
  const special = inPlace + units * LINE_RANGE;
  if (special <= 0xff) return putByte(buffer, special);
  if (special - CONSTANT_UNITS * LINE_RANGE <= 0xff) {
    putByte(buffer, Standard.AddConstant);
    return putByte(buffer, special - CONSTANT_UNITS * LINE_RANGE);
  }
  putWithOperand(buffer, Standard.AdvanceAddress, units);
  putByte(buffer, isFar ? Standard.Copy : inPlace);
}

function putWithOperand(buffer: ByteSink, opcode: Standard, operand: number): void {
  putByte(buffer, opcode);
  putUnsigned(buffer, operand);
}
