/** An `__m64` lies in the low half of a vector register, so no value is ever in a register of MMX. */
import { immediate } from '@placement/machine-ir';
import { TRANSFER } from '../../../opcodes/table.js';
import { type Binary, EXTRACT_WORD, INSERT_WORD } from '../../../opcodes/sse.js';
import { memoryAt } from '../../addresses.js';
import { registerOf } from '../../constants.js';
import { gatherSigns } from '../lanes.js';
import { type Add, binary, constantOf, maskedStore, MMX_PAIR, unary } from './entries.js';

const HIGH_HALF = 0b11_10_11_10;

/** Up to version 19, clang writes each operation on an `__m64` as an intrinsic. */
export function addMmx(add: Add): void {
  // prettier-ignore
  const alike: Binary[] = [
    'paddb', 'paddw', 'paddd', 'paddq', 'paddsb', 'paddsw', 'paddusb', 'paddusw',
    'psubb', 'psubw', 'psubd', 'psubq', 'psubsb', 'psubsw', 'psubusb', 'psubusw',
    'pcmpeqb', 'pcmpeqw', 'pcmpeqd', 'pcmpgtb', 'pcmpgtw', 'pcmpgtd', 'pmullw', 'pminub', 'pmaxub', 'pminsw', 'pmaxsw',
  ];
  for (const mnemonic of alike) add(`mmx.${mnemonic.slice(0, -1)}.${mnemonic.slice(-1)}`, MMX_PAIR, binary(mnemonic));
  add('mmx.pmulu.dq', MMX_PAIR, binary('pmuludq'));
  for (const mnemonic of ['pand', 'pandn', 'por', 'pxor'] as const) add(`mmx.${mnemonic}`, MMX_PAIR, binary(mnemonic));
  for (const lane of ['bw', 'wd', 'dq'] as const) {
    add(`mmx.punpckl${lane}`, MMX_PAIR, binary(`punpckl${lane}`));
    add(`mmx.punpckh${lane}`, MMX_PAIR, (writer, [left, right]) =>
      writer.permute('pshufd', writer.binary(`punpckl${lane}`, left, right), HIGH_HALF),
    );
  }
  add('sse.pshuf.w', 'm i8 > m', (writer, [input, control]) =>
    writer.permute('pshuflw', input, constantOf(writer, control)),
  );
  add('mmx.pextr.w', 'm i32 > i32', (writer, [input, lane], result) => {
    const { selection } = writer;
    selection.code.emit(
      EXTRACT_WORD,
      selection.valueOf(result),
      writer.register(input),
      immediate(constantOf(writer, lane) & 3),
    );
  });
  add('mmx.pinsr.w', 'm i32 i32 > m', (writer, [input, word, lane]) =>
    writer.emit(
      INSERT_WORD,
      writer.register(input),
      registerOf(writer.selection, word.operand),
      immediate(constantOf(writer, lane) & 3),
    ),
  );
  add('mmx.pmovmskb', 'm > i32', (writer, [input], result) =>
    gatherSigns(writer, result, writer.unary('movq', input), 8),
  );
  add('mmx.maskmovq', 'm m ptr >', maskedStore(8));
  add('mmx.movnt.dq', 'ptr m >', (writer, [address, input]) => {
    writer.selection.code.emit(TRANSFER(8), memoryAt(writer.selection, address.operand), writer.register(input));
  });
  // `movq` clears the high half, which must raise no exception.
  for (const stem of ['cvt', 'cvtt'] as const) {
    add(`sse.${stem}ps2pi`, 'x > m', (writer, [input]) => writer.unary(`${stem}ps2dq`, writer.unary('movq', input)));
    add(`sse.${stem}pd2pi`, 'x > m', unary(`${stem}pd2dq`));
  }
  add('sse.cvtpi2pd', 'm > x', unary('cvtdq2pd'));
  add('sse.cvtpi2ps', 'x m > x', (writer, [kept, input]) =>
    writer.binary('movsd', kept, writer.unary('cvtdq2ps', writer.unary('movq', input))),
  );
}
