import type { DebugBinding, DebugHome, Operand } from '@placement/ir';

export function operandOf(place: DebugBinding['place']): Operand | undefined {
  return place.kind === 'value' ? place.value : place.kind === 'memory' ? place.address : undefined;
}

export function withOperand(place: DebugHome['place'], operand: Operand): DebugHome['place'] {
  return place.kind === 'value'
    ? { kind: 'value', value: operand, addend: place.addend }
    : { kind: 'memory', address: operand, offsets: place.offsets };
}
