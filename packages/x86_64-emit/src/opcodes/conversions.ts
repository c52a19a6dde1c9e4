/** Conversions, by the source's width, and before that by the result's where there is a choice. */
import { anywhere, byWidth, INTEGER_SUFFIXES } from './forms.js';
import { out, type Sized, sized } from './forms.js';
import type { Width } from '../syntax.js';
import { MOV } from './moves.js';

function converting(stem: string, encoding: string, to: Width): Sized {
  return sized(`${stem} {1},{0}`, encoding, (from) => [out(to), anywhere(from)]);
}

const NARROW_ZERO_EXTEND = converting('movz#l', 'r/m,r = 0F B6w /r', 4);
export const ZERO_EXTEND: Sized = (from) => (from >= 4 ? MOV : NARROW_ZERO_EXTEND)(from);
export const SIGN_EXTEND = byWidth((to) =>
  byWidth((from) =>
    converting(`movs#${INTEGER_SUFFIXES[to]}`, `r/m,r = size ${from === 4 ? '63' : '0F BEw'} /r`, to)(from),
  ),
);
export const FLOAT_RESIZE = byWidth((to) => converting(`cvt~2${to === 4 ? 'ss' : 'sd'}`, 'xmm/m,xmm = ~ 0F 5A /r', to));
export const INTEGER_TO_FLOAT = byWidth((to) =>
  converting(`cvtsi2${to === 4 ? 'ss' : 'sd'}#`, `r/m,xmm = ${to === 4 ? 'F3' : 'F2'} size0 0F 2A /r`, to),
);
export const FLOAT_TO_INTEGER = byWidth((to) => converting('cvtt~2si', 'xmm/m,r = ~ size 0F 2C /r', to));
export const FLOAT_TO_ROUNDED_INTEGER = converting('cvt~2si', 'xmm/m,r = ~ REX.W 0F 2D /r', 8);
