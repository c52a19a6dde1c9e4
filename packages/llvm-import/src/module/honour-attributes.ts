/** Turns the attributes of a definition into properties of the portable IR. */
import { type DataDefinition, type FunctionHeader, isZeroItem } from '@placement/ir';
import { type AttributeSet, valueAmong } from './attribute-set.js';

export function honourFunctionAttributes(definition: FunctionHeader, sets: readonly AttributeSet[]): void {
  const framePointer = valueAmong(sets, 'frame-pointer');
  if (framePointer !== undefined) definition.framePointer = framePointer === 'all' ? 'always' : 'calls';
  if (valueAmong(sets, 'probe-stack') !== undefined) definition.probeStack = true;
  if (valueAmong(sets, 'noredzone') !== undefined) definition.noRedZone = true;
  if (valueAmong(sets, 'no-jump-tables') !== undefined) definition.noJumpTables = true;
  for (const { features } of sets) if (features.length > 0) definition.features = [...features];
  const align = valueAmong(sets, 'align');
  if (align !== undefined) definition.align ??= Number(align);
  definition.section ??= valueAmong(sets, 'implicit-section-name');
}

/** `#pragma clang section` names a section for each kind of data, and leaves it to the back end to tell the kind. */
export function honourDataAttributes(data: DataDefinition, sets: readonly AttributeSet[]): void {
  if (data.section !== undefined || data.threadLocal || data.linkage === 'common') return;
  const kind = kindOf(data);
  data.section = valueAmong(sets, `${kind}-section`);
  if (kind === 'bss' && data.section !== undefined) data.zeroFilled = true;
}

function kindOf({ readOnly, items }: DataDefinition): string {
  if (readOnly) return items.some(({ kind }) => kind === 'symbol' || kind === 'blockAddress') ? 'relro' : 'rodata';
  return items.every(isZeroItem) ? 'bss' : 'data';
}
