/** Turns the attributes of a definition into properties of the portable IR. */
import type { DataDefinition, FunctionHeader } from '@placement/ir';
import { isZeroItem } from '@placement/ir/internal';
import type { Scanner } from '../syntax/scanner.js';
import { type AttributeSet, valueAmong } from './attribute-set.js';
import type { ModuleFlags } from './honour-flags.js';

const CALL_ALIGNMENT = 16;

export function honourFunctionAttributes(
  scanner: Scanner,
  definition: FunctionHeader,
  sets: readonly AttributeSet[],
  flags: ModuleFlags,
): void {
  if (valueAmong(sets, 'noredzone') !== undefined) definition.noRedZone = true;
  if (valueAmong(sets, 'no-jump-tables') !== undefined) definition.noJumpTables = true;
  for (const { honouredFeatures, reservedRegisters } of sets) {
    if (honouredFeatures.length > 0) definition.features = [...honouredFeatures];
    if (reservedRegisters.length > 0) definition.reservedRegisters = [...reservedRegisters];
  }
  const align = valueAmong(sets, 'align');
  if (align !== undefined) definition.align ??= Number(align);
  definition.section ??= valueAmong(sets, 'implicit-section-name');
  if (valueAmong(sets, 'nocf_check') !== undefined) definition.unmarkedEntry = true;
  if (valueAmong(sets, 'branch-target-enforcement') !== undefined) definition.markBranchTargets = true;
  // clang gives a naked function the attributes of the command line too, though it has no frame for them.
  if (valueAmong(sets, 'naked') !== undefined) definition.naked = true;
  else honourFrameAttributes(definition, sets, flags);
  // Its callers lose nothing by taking it for a function like any other.
  if (valueAmong(sets, 'no_caller_saved_registers') === undefined) return;
  const { convention } = definition.signature;
  if (convention !== undefined) {
    throw scanner.error(
      `\`no_caller_saved_registers\` is not supported together with \`${convention}cc\``,
      definition.position,
    );
  }
  definition.signature = { ...definition.signature, convention: 'preserve_every' };
}

function honourFrameAttributes(definition: FunctionHeader, sets: readonly AttributeSet[], flags: ModuleFlags): void {
  const framePointer = valueAmong(sets, 'frame-pointer');
  if (framePointer !== undefined) definition.framePointer = framePointer === 'all' ? 'always' : 'calls';
  honourStackAlignment(definition, sets, flags);
  honourSigning(definition, sets, flags);
}

/** A function that aligns the stack itself suits callers that keep any alignment, and callees that need that one. */
function honourStackAlignment(definition: FunctionHeader, sets: readonly AttributeSet[], flags: ModuleFlags): void {
  const own = valueAmong(sets, 'alignstack');
  const common = Number(flags.get('override-stack-alignment') ?? CALL_ALIGNMENT);
  if (own !== undefined || common !== CALL_ALIGNMENT || valueAmong(sets, 'stackrealign') !== undefined) {
    definition.realignStack = Math.max(Number(own ?? 0), common, CALL_ALIGNMENT);
  }
}

/** Up to clang 18, a flag of 1 speaks for each function that is silent. A flag of 2 never does. */
function honourSigning(definition: FunctionHeader, sets: readonly AttributeSet[], flags: ModuleFlags): void {
  const byDefault = flags.get('sign-return-address') === '1';
  const scope =
    valueAmong(sets, 'sign-return-address') ??
    (byDefault ? (flags.has('sign-return-address-all') ? 'all' : 'non-leaf') : 'none');
  if (scope === 'none') return;
  definition.signReturn = scope === 'all' ? 'always' : 'calls';
  const key = valueAmong(sets, 'sign-return-address-key');
  if (key === undefined ? flags.has('sign-return-address-with-bkey') : key === 'b_key') definition.secondKey = true;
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
