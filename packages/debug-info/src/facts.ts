/** Restates what the source says of its variables in terms of what selection made. */
import { BindingKind, type FrameObjectId, NONE } from '@placement/contracts';
import type { Place, Storage } from '@placement/dwarf';
import {
  bitsOf,
  type Constant,
  type DebugBinding,
  type DebugInfo,
  type DebugPiece,
  type DebugSubject,
  isLocal,
  type Operand,
} from '@placement/ir';
import { bytesOfDebugType } from '@placement/ir/internal';
import { operandOf } from '@placement/lowering/internal';
import type { Selection } from '@placement/select';

/** A variable, or a piece of it, is found by way of a value, a frame object, a constant or nothing. */
export interface Fact extends Omit<Place, 'storage'> {
  /** An index into `Facts.instances`. */
  readonly instance: number;
  readonly kind: BindingKind;
  /** The value or the frame object. */
  readonly target: number;
  readonly constant: Storage | undefined;
}

export function overlap(one: Fact, other: Fact): boolean {
  if (one.instance !== other.instance) return false;
  const [a, b] = [one.piece, other.piece];
  return !a || !b || (a.bitOffset < b.bitOffset + b.bits && b.bitOffset < a.bitOffset + a.bits);
}

export class Facts {
  /** Each variable, once for each inlined call. */
  readonly instances: Omit<DebugSubject, 'piece'>[] = [];
  private readonly instanceIds = new Map<number, number>();
  private readonly known = new Map<string, Fact>();

  constructor(
    private readonly info: DebugInfo,
    private readonly selection: Selection,
  ) {}

  factOf(subject: DebugSubject, place: DebugBinding['place']): Fact {
    const size = (bytesOfDebugType(this.info.types, this.info.variables[subject.variable].type) ?? Infinity) * 8;
    const operand = operandOf(place);
    const type =
      operand === undefined ? undefined : isLocal(operand) ? this.selection.ssa.typeOf(operand) : operand.type;
    // A debugger shows nothing of a `long double` whose padding is missing.
    const given = subject.piece;
    const isPadded = type === 'f80' && place.kind === 'value' && given?.bits === 80;
    const piece = pieceWithin(isPadded ? { bitOffset: given.bitOffset, bits: 128 } : given, size);
    const isOutside = piece !== undefined && piece.bitOffset + piece.bits > size;
    const neededBits = place.kind === 'value' ? (piece?.bits ?? size) : 64;
    const offsets = place.kind === 'memory' ? place.offsets : undefined;
    const addend = place.kind === 'value' && place.addend !== 0 ? place.addend : undefined;
    const instance = this.instanceOf(subject);
    const cell = operand === undefined || isOutside ? NONE : this.cellOf(operand);
    if (cell !== NONE) {
      const path = offsets === undefined ? AT_START : [0, ...offsets];
      return {
        instance,
        kind: BindingKind.FrameObject,
        target: cell,
        constant: undefined,
        piece,
        offsets: path,
        addend,
      };
    }
    const [kind, target, constant] = operand === undefined || isOutside ? ABSENT : this.find(operand, neededBits);
    return { instance, kind, target, constant, piece, offsets, addend };
  }

  /** Those of these facts that are equal are one object. */
  sharedFactOf(subject: DebugSubject, place: DebugBinding['place']): Fact {
    const fact = this.factOf(subject, place);
    const { kind, target, constant, piece, offsets, addend } = fact;
    const contents = constant === undefined ? target : Object.values(constant).join();
    const key = `${fact.instance} ${kind} ${piece?.bitOffset} ${piece?.bits} ${offsets?.join()} ${addend} ${contents}`;
    const same = this.known.get(key);
    if (same === undefined) this.known.set(key, fact);
    return same ?? fact;
  }

  /** The frame object that is the slot of the operand's value, if the operand lives in one. */
  private cellOf(operand: Operand): FrameObjectId {
    const { lowered } = this.selection;
    const value = isLocal(operand) && lowered.residents?.[operand] === 1 ? this.selection.knownValueOf(operand) : NONE;
    return value === NONE ? NONE : this.selection.homeOf(value);
  }

  /** It asks the selection for nothing, since asking would change the code. */
  private find(operand: Operand, neededBits: number): Found {
    const { selection } = this;
    if (!isLocal(operand)) {
      const constant = this.storageOf(operand);
      return constant === undefined ? ABSENT : [BindingKind.Constant, 0, constant];
    }
    const object = selection.knownFrameObjectOf(operand);
    if (object !== NONE) return [BindingKind.FrameObject, object, undefined];
    const value = selection.knownValueOf(operand);
    const type = selection.ssa.typeOf(operand);
    // The bits of a register above a narrow value hold anything, which for an `f80` are only padding.
    if (value === NONE || (type === 'f80' ? 128 : bitsOf(type)) < neededBits) return ABSENT;
    return [BindingKind.Value, selection.originalOf(value), undefined];
  }

  private storageOf(constant: Constant): Storage | undefined {
    const { assembly } = this.selection;
    if (constant.kind === 'float') return { kind: 'constant', value: constant.bits };
    if (constant.kind === 'integer') {
      return { kind: 'constant', value: constant.type === 'i1' ? -constant.value : constant.value };
    }
    // A reference from the debug sections to a symbol that is defined elsewhere could fail the link.
    if (constant.kind !== 'symbol') return undefined;
    const symbol = assembly.symbolNamed(constant.symbol);
    if (symbol === undefined || symbol.kind === 'declaration') return undefined;
    return { kind: 'symbolAddress', symbol: assembly.labelOf(constant.symbol), offset: constant.offset };
  }

  private instanceOf(subject: DebugSubject): number {
    const key = (subject.inlinedAt ?? NONE) * this.info.variables.length + subject.variable;
    const instance = this.instanceIds.get(key) ?? this.instances.push(subject) - 1;
    this.instanceIds.set(key, instance);
    return instance;
  }
}

type Found = readonly [kind: BindingKind, target: number, constant: Storage | undefined];
const AT_START = [0];
const ABSENT: Found = [BindingKind.Nothing, 0, undefined];

/** A piece that covers the variable is the variable. */
function pieceWithin(piece: DebugPiece | undefined, size: number): DebugPiece | undefined {
  return piece?.bitOffset === 0 && piece.bits >= size ? undefined : piece;
}
