/** The words around a parameter, an argument or a result. Most only inform an optimiser; a few change the ABI. */
import { ATTACHMENTS } from '../lists/metadata-kinds.js';
import { VALUE_ATTRIBUTES } from '../lists/value-attributes.js';
import { Token, type Scanner } from './scanner.js';
import type { TypeReader } from './type-reader.js';
import { powerOfTwoAtLeast, type LlvmType } from './types.js';

export interface AbiAttributes {
  extension: 'zeroext' | 'signext' | undefined;
  byValue: LlvmType | undefined;
  resultAddress: boolean;
  align: number | undefined;
  stackAlign: number | undefined;
  /** Of a result: the function has the convention `coldcc`. */
  isCold: boolean;
}

export const NO_ATTRIBUTES: Readonly<AbiAttributes> = {
  extension: undefined,
  byValue: undefined,
  resultAddress: false,
  align: undefined,
  stackAlign: undefined,
  isCold: false,
};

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

/** Reads `word`, `word(...)`, `word=4`, `"name"` or `"name"="value"`. What stands in parentheses is passed over. */
export function readAttribute(scanner: Scanner): { name: string; value: string } {
  if (scanner.at(Token.String)) {
    const name = scanner.readString();
    return { name, value: scanner.accept(Token.Equals) ? scanner.readString() : '' };
  }
  const name = scanner.word;
  if (name === '') throw scanner.expected('an attribute');
  scanner.advance();
  if (scanner.at(Token.OpenParenthesis)) scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  return { name, value: scanner.accept(Token.Equals) ? String(scanner.readCount()) : '' };
}

export function readAttributes(scanner: Scanner, types: TypeReader): Readonly<AbiAttributes> {
  let found = NO_ATTRIBUTES;
  while (scanner.at(Token.Word) || scanner.at(Token.String)) {
    const { word, start } = scanner;
    // By far the commonest.
    if (word === 'noundef') {
      scanner.advance();
      continue;
    }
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

function readHonoured(scanner: Scanner, types: TypeReader): Partial<AbiAttributes> {
  const word = scanner.word;
  scanner.advance();
  if (word === 'zeroext' || word === 'signext') return { extension: word };
  if (word === 'coldcc') return { isCold: true };
  if (word === 'align' && !scanner.at(Token.OpenParenthesis)) return { align: readAlignment(scanner) };
  scanner.expect(Token.OpenParenthesis);
  let found: Partial<AbiAttributes>;
  if (word === 'align') found = { align: readAlignment(scanner) };
  else if (word === 'alignstack') found = { stackAlign: readAlignment(scanner) };
  else {
    const type = types.read();
    found = word === 'byval' ? { byValue: type } : { resultAddress: true };
  }
  scanner.expect(Token.CloseParenthesis);
  return found;
}

/**
 * Reads what may trail an instruction: an alignment and metadata attachments. `afterComma` says that the caller took
 * the first comma while looking for a further operand.
 */
export function readTrailer(scanner: Scanner, afterComma: boolean): number | undefined {
  let align: number | undefined;
  for (let more = afterComma || scanner.accept(Token.Comma); more; more = scanner.accept(Token.Comma)) {
    if (scanner.acceptWord('align')) align = readAlignment(scanner);
    else skipAttachment(scanner);
  }
  return align;
}

export function skipAttachment(scanner: Scanner): void {
  const start = scanner.start;
  const kind = scanner.readName(Token.Metadata, 'a metadata attachment');
  if (kind !== 'dbg' && kind !== 'tbaa') ATTACHMENTS.admit(scanner, String(kind), '', start);
  const node = scanner.readName(Token.Metadata, 'a metadata node');
  scanner.onAttachment?.(kind, node);
  if (node === '' && scanner.at(Token.OpenBrace)) scanner.skipNested(Token.OpenBrace, Token.CloseBrace);
}

/** Takes a comma, and says whether an operand follows it. Where metadata follows instead, takes that too. */
export function acceptOperandComma(scanner: Scanner): boolean {
  if (!scanner.accept(Token.Comma)) return false;
  if (!scanner.at(Token.Metadata)) return true;
  readTrailer(scanner, true);
  return false;
}
