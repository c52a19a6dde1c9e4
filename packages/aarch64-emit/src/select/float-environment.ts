/** The rounding mode is two bits of FPCR. C's number for a mode is one more than theirs, modulo four. */
import type { Intrinsic } from '@placement/ir';
import { register } from './values.js';
import type { Writer } from './writer.js';

const MODE_BIT = 22;

export function selectGetRounding(writer: Writer, { results: [result] }: Intrinsic): void {
  const control = { ...writer.compute('x', 'mrs', 'fpcr'), view: 'w' } as const;
  const raised = writer.compute('w', 'add', control, `#${1 << MODE_BIT}`);
  writer.emit('ubfx', writer.result(result), raised, `#${MODE_BIT}`, '#2');
}

export function selectSetRounding(writer: Writer, { name, arguments: [input] }: Intrinsic): void {
  const mode = writer.compute('x', 'sub', register(writer, input, 'x'), '#1');
  const lines = [
    ['mrs', 'x16', 'fpcr'],
    ['bfi', 'x16', mode, `#${MODE_BIT}`, '#2'],
    ['msr', 'fpcr', 'x16'],
  ] as const;
  writer.sequence([mode], lines, name);
}
