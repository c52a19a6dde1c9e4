/** Arithmetic on scalar floats, and their control words. */
import { byWidth, commuting, input } from './forms.js';
import { out, row, tied, twoAddress, unary } from './forms.js';

export const FLOAT_ADD = commuting(twoAddress('add~', 'xmm/m,xmm = ~ 0F 58 /r'));
export const FLOAT_SUB = twoAddress('sub~', 'xmm/m,xmm = ~ 0F 5C /r');
export const FLOAT_MUL = commuting(twoAddress('mul~', 'xmm/m,xmm = ~ 0F 59 /r'));
export const FLOAT_DIV = twoAddress('div~', 'xmm/m,xmm = ~ 0F 5E /r');
export const FLOAT_MIN = twoAddress('min~', 'xmm/m,xmm = ~ 0F 5D /r');
export const FLOAT_MAX = twoAddress('max~', 'xmm/m,xmm = ~ 0F 5F /r');
export const FLOAT_SQRT = unary('sqrt~', 'xmm/m,xmm = ~ 0F 51 /r');
export const FLOAT_ROUND = byWidth((width) => {
  const [name, last] = width === 4 ? ['roundss', '0A'] : ['roundsd', '0B'];
  return row(`${name} {2},{0},{0}`, `imm8,xmm/,xmm = 66 0F 3A ${last} /r`, [tied(width), input(width), input(1)]);
});
export const FUSED_MULTIPLY_ADD = byWidth((width) => {
  const [name, wide] = width === 4 ? ['vfmadd231ss', 'W0'] : ['vfmadd231sd', 'W1'];
  const parameters = [tied(width), input(width), input(width), input(width)];
  return row(`${name} {3},{2},{0}`, `xmm/m,vvvv,xmm = VEX.128.66.0F38.${wide} B9 /r`, parameters);
});
// These read 16 bytes of memory, more than a scalar's slot holds.
export const VECTOR_XOR = row('xorps {2},{0}', 'xmm/m,xmm = 0F 57 /r', [tied(16), input(16), input(16)]);
export const VECTOR_AND = row('andps {2},{0}', 'xmm/m,xmm = 0F 54 /r', [tied(16), input(16), input(16)]);
export const X87_CONTROL = {
  store: row('fnstcw {0}', 'm = D9 /7', [out(2)]),
  load: row('fldcw {0}', 'm = D9 /5', [input(2)]),
};
export const SSE_CONTROL = {
  store: row('stmxcsr {0}', 'm = 0F AE /3', [out(4)]),
  load: row('ldmxcsr {0}', 'm = 0F AE /2', [input(4)]),
};
