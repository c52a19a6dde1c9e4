/** The encodings of chapter 7 of the DWARF 5 standard. */
import type { DebugBaseType, DebugLanguage } from '@placement/ir';

export const VERSION = 5;
export const ADDRESS_BYTES = 8;
export const COMPILE_UNIT = 0x01;
export const INLINED = 0x01;

export enum Tag {
  ArrayType = 0x01,
  EnumerationType = 0x04,
  FormalParameter = 0x05,
  LexicalBlock = 0x0b,
  Member = 0x0d,
  PointerType = 0x0f,
  ReferenceType = 0x10,
  CompileUnit = 0x11,
  StructureType = 0x13,
  SubroutineType = 0x15,
  Typedef = 0x16,
  UnionType = 0x17,
  UnspecifiedParameters = 0x18,
  InlinedSubroutine = 0x1d,
  SubrangeType = 0x21,
  BaseType = 0x24,
  ConstType = 0x26,
  Enumerator = 0x28,
  Subprogram = 0x2e,
  Variable = 0x34,
  VolatileType = 0x35,
  RestrictType = 0x37,
  RvalueReferenceType = 0x42,
  AtomicType = 0x47,
}

export enum Attribute {
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0b,
  BitSize = 0x0d,
  StatementList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  CompilationDirectory = 0x1b,
  ConstantValue = 0x1c,
  Inline = 0x20,
  LowerBound = 0x22,
  Producer = 0x25,
  Prototyped = 0x27,
  AbstractOrigin = 0x31,
  Artificial = 0x34,
  CallingConvention = 0x36,
  Count = 0x37,
  DataMemberLocation = 0x38,
  DeclarationFile = 0x3a,
  DeclarationLine = 0x3b,
  Declaration = 0x3c,
  Encoding = 0x3e,
  External = 0x3f,
  FrameBase = 0x40,
  Type = 0x49,
  Ranges = 0x55,
  CallColumn = 0x57,
  CallFile = 0x58,
  CallLine = 0x59,
  DataBitOffset = 0x6b,
  GnuVector = 0x2107,
}

export enum CallingConvention {
  NoCall = 0x03,
  PassByReference = 0x04,
}

export enum Form {
  Address = 0x01,
  Data4 = 0x06,
  Signed = 0x0d,
  StringOffset = 0x0e,
  Unsigned = 0x0f,
  Reference4 = 0x13,
  SectionOffset = 0x17,
  Expression = 0x18,
  FlagPresent = 0x19,
}

export enum Operation {
  Address = 0x03,
  Dereference = 0x06,
  Constant8 = 0x0e,
  UnsignedConstant = 0x10,
  SignedConstant = 0x11,
  Plus = 0x22,
  PlusUnsigned = 0x23,
  Register0 = 0x50,
  BaseRegister0 = 0x70,
  Register = 0x90,
  FrameBase = 0x91,
  BaseRegister = 0x92,
  Piece = 0x93,
  ThreadAddress = 0x9b,
  CallFrameAddress = 0x9c,
  BitPiece = 0x9d,
  ImplicitValue = 0x9e,
  StackValue = 0x9f,
}

export const END_OF_LIST = 0x00;
export const OFFSET_PAIR = 0x04;
export const RANGE_BASE_ADDRESS = 0x05;
export const RANGE_START_END = 0x06;
export const LOCATION_BASE_ADDRESS = 0x06;
export const LOCATION_START_END = 0x07;

export const ENCODING_CODES: Readonly<Record<DebugBaseType['encoding'], number>> = {
  address: 0x01,
  boolean: 0x02,
  complex_float: 0x03,
  float: 0x04,
  signed: 0x05,
  signed_char: 0x06,
  unsigned: 0x07,
  unsigned_char: 0x08,
  utf: 0x10,
};

export const LANGUAGE_CODES: Readonly<Record<DebugLanguage, number>> = {
  c89: 0x01,
  'c++': 0x04,
  pascal: 0x09,
  modula2: 0x0a,
  c99: 0x0c,
  ada: 0x0d,
  fortran: 0x0e,
  objc: 0x10,
  d: 0x13,
  go: 0x16,
  rust: 0x1c,
  c11: 0x1d,
  swift: 0x1e,
  // The standard has no code for it. Assemblers and debuggers agree on MIPS's.
  assembly: 0x8001,
};
