/** The words around a parameter, an argument or a result. Most only inform an optimiser; a few change the ABI. */
import type { Convention } from '@placement/ir';
import { ATTACHMENTS } from '../lists/metadata-kinds.js';
import { VALUE_ATTRIBUTES } from '../lists/value-attributes.js';
import { Token, type Name, type Scanner } from './scanner.js';
import type { TextReader, TypeReader } from './type-reader.js';
import { powerOfTwoAtLeast, type LlvmType } from './types.js';

export interface AbiAttributes {
  readonly extension?: 'zeroext' | 'signext';
  readonly byValue?: LlvmType;
  readonly resultAddress?: LlvmType;
  readonly align?: number;
  readonly stackAlign?: number;
  /** Of an indirect operand of assembly. */
  readonly elementType?: LlvmType;
  /** Of a result: the function's convention. */
  readonly convention?: Convention | 'cold';
}

/** A parameter, an argument or a result. */
export interface Attributed {
  readonly type: LlvmType;
  readonly attributes: AbiAttributes;
  /** Two that have the same key travel alike. No key is the start of another. */
  readonly key: string;
}

export function attributed(type: LlvmType, attributes: AbiAttributes = {}): Attributed {
  const { extension, byValue, resultAddress, align, stackAlign, convention } = attributes;
  const how = [extension, resultAddress && 'sret', stackAlign, convention, byValue && `${byValue.name} ${align}`].join(
    ' ',
  );
  const description = `${type.name} ${how}`.trimEnd();
  return { type, attributes, key: `${description.length}${description}` };
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

/** Words that stand in types, besides those that `TypeReader` reads. */
const OTHER_TYPE_WORDS = words('... x vscale addrspace label metadata token target ppc_fp128 x86_amx x86_mmx');
/** Words that start a constant, and so end an argument's attributes. */
const CONSTANT_WORDS = words(
  'null true false undef poison zeroinitializer none c splat blockaddress dso_local_equivalent no_cfi ptrauth ' +
    'getelementptr icmp fcmp select extractelement insertelement shufflevector add sub mul shl lshr ashr and or xor ' +
    'trunc zext sext bitcast ptrtoint ptrtoaddr inttoptr addrspacecast fptrunc fpext fptosi fptoui sitofp uitofp asm',
);
/** Each promises something about the operands, and the plain operation keeps that promise. */
const FLAGS = words('nsw nuw exact inbounds nusw disjoint nneg samesign fast nnan ninf nsz arcp contract afn reassoc');

export function skipFlags(scanner: Scanner): void {
  while (scanner.at(Token.Word) && FLAGS.has(scanner.word)) scanner.advance();
}

export function readAlignment(scanner: Scanner): number {
  const start = scanner.start;
  const align = scanner.readCount();
  if (align !== powerOfTwoAtLeast(align)) throw scanner.error('an alignment is a power of two', start);
  return align;
}

export function isTypeWord(word: string, types: TypeReader): boolean {
  return types.startsType(word) || OTHER_TYPE_WORDS.has(word);
}

/** Reads `word`, `word(...)`, `word=4`, `"name"` or `"name"="value"`. Of parentheses, only an alignment is kept. */
export function readAttribute(scanner: Scanner): { name: string; value: string } {
  if (scanner.at(Token.String)) {
    const name = scanner.readString();
    return { name, value: scanner.accept(Token.Equals) ? scanner.readString() : '' };
  }
  const name = scanner.word;
  if (name === '') throw scanner.expected('an attribute');
  scanner.advance();
  if (name === 'alignstack' && scanner.accept(Token.OpenParenthesis)) {
    const value = String(readAlignment(scanner));
    scanner.expect(Token.CloseParenthesis);
    return { name, value };
  }
  if (scanner.at(Token.OpenParenthesis)) scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  return { name, value: scanner.accept(Token.Equals) ? String(scanner.readCount()) : '' };
}

export function readResult(text: TextReader): Attributed {
  const attributes = readAttributes(text);
  return attributed(text.types.readValueType(), attributes);
}

export function readParameter(text: TextReader): Attributed {
  const { start } = text.scanner;
  const type = text.types.readValueType();
  const attributes = readAttributes(text);
  if ((attributes.byValue ?? attributes.resultAddress) !== undefined && type.name !== 'ptr') {
    throw text.scanner.error(`\`byval\` and \`sret\` need a ptr, but this has type ${type.name}`, start);
  }
  return attributed(type, attributes);
}

function readAttributes({ scanner, types }: TextReader): AbiAttributes {
  let found: AbiAttributes = {};
  while (scanner.at(Token.Word) || scanner.at(Token.String)) {
    if (scanner.acceptWord('noundef')) continue;
    const { word, start } = scanner;
    if (CONSTANT_WORDS.has(word) || isTypeWord(word, types)) break;
    const kind = VALUE_ATTRIBUTES.verdictOf(word)?.kind;
    if (kind === 'honoured') found = { ...found, ...readHonoured(scanner, types) };
    else {
      const { name, value } = readAttribute(scanner);
      if (kind !== 'harmless') VALUE_ATTRIBUTES.admit(scanner, name, value, start);
    }
  }
  return found;
}

function readHonoured(scanner: Scanner, types: TypeReader): AbiAttributes {
  const word = scanner.word;
  scanner.advance();
  if (word === 'zeroext' || word === 'signext') return { extension: word };
  if (word.endsWith('cc')) return { convention: word.slice(0, -2) as Convention | 'cold' };
  if (word === 'align' && !scanner.at(Token.OpenParenthesis)) return { align: readAlignment(scanner) };
  scanner.expect(Token.OpenParenthesis);
  let found: AbiAttributes;
  if (word === 'align') found = { align: readAlignment(scanner) };
  else if (word === 'alignstack') found = { stackAlign: readAlignment(scanner) };
  else if (word === 'elementtype') found = { elementType: types.read() };
  else found = word === 'byval' ? { byValue: types.read() } : { resultAddress: types.read() };
  scanner.expect(Token.CloseParenthesis);
  return found;
}

/** What may trail an instruction, as far as the next metadata node: `, align 8, !tbaa`. */
export function readTrailerPiece(scanner: Scanner): { align: number | undefined; kind: Name | undefined } {
  let align: number | undefined;
  while (scanner.accept(Token.Comma)) {
    if (!scanner.acceptWord('align')) return { align, kind: readAttachmentKind(scanner) };
    align = readAlignment(scanner);
  }
  return { align, kind: undefined };
}

export function readAttachmentKind(scanner: Scanner): Name {
  const start = scanner.start;
  const kind = scanner.readName(Token.Metadata, 'a metadata attachment');
  ATTACHMENTS.admit(scanner, String(kind), '', start);
  return kind;
}

export function readAttachedNode(scanner: Scanner): Name {
  const node = scanner.readName(Token.Metadata, 'a metadata node');
  if (node === '' && scanner.at(Token.OpenBrace)) scanner.skipNested(Token.OpenBrace, Token.CloseBrace);
  return node;
}

/** Gives the kind and the node. */
export function readAttachment(scanner: Scanner): [Name, Name] {
  return [readAttachmentKind(scanner), readAttachedNode(scanner)];
}
