/** The parts of a `datalayout` string. The importer lays types out as the two targets do, so no part may say otherwise. */
import { ClosedList } from './closed-list.js';

const OTHER_LAYOUT = 'types are laid out as on x86_64 and AArch64 Linux';

export const DATA_LAYOUT = new ClosedList('part of the data layout', {
  honoured: 'i128:64, i128:128',
  // A third number is only a preference. The rest is about integers that are quick, and other address spaces.
  harmless: `
    e, m:e, p:64:64, p0:64:64, i1:8, i8:8, i16:16, i32:32, i64:64, f16:16, f32:32, f64:64, f80:128, f128:128, v64:64,
    v128:128, a:0, a0:0, a:8, s0:64, s:64, S0, S128, A0, G0, P0, Fi*, Fn*, n*, p1*, p2*, p3*, p4*, p5*, p6*, p7*, p8*, p9*`,
  refused: { [OTHER_LAYOUT]: 'E, A*, G*, P*, S*, a*, f*, i*, m*, p*, v*' },
});

/** Gives each part without what it only prefers. */
export function partsOfLayout(layout: string): string[] {
  const parts = layout.split('-').filter((part) => part !== '');
  return parts.map((part) => /^(?:p0?:64:64(?=(?::\d+(?::64)?)?$)|[ifvas]\d*:\d+)/.exec(part)?.[0] ?? part);
}
