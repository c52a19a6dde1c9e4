/**
 * Follows a function's source variables through lowering, without standing among its instructions.
 *
 * Each step of the input gets a position of its own, its *anchor*, which each pass hands on to what it makes of that
 * step. What each variable is at each anchor is a fact about the input, so it stays true however the code is moved,
 * merged or repeated. The passes only have to say what they rename.
 */
import { newIntegers, NONE } from '@placement/contracts';
import type { Graph } from '@placement/flow';
import {
  bitsOf,
  type DebugBinding,
  type DebugHome,
  type DebugInfo,
  type DebugLocationId,
  type DebugSubject,
  type FunctionDebugInfo,
  isVector,
  type LocalId,
  locationAt,
  Op,
  type Position,
  type SsaFunction,
  type SsaOperand,
} from '@placement/ir';
import { toOperand } from '@placement/ir/internal';
import { frameAddressesOf } from './frame-addresses.js';
import { operandOf, withOperand } from './places.js';
import { prologueLength } from './prologue.js';

/** A position that one step of the input has to itself, and hands on to whatever a pass makes of it. */
export type Anchor = Position;

/** From just before its anchor, the subject is in this place. */
export interface Assignment {
  readonly anchor: Anchor;
  readonly subject: DebugSubject;
  place: DebugBinding['place'];
}

/** Follows a function's source variables through lowering, without standing among its instructions. */
export class VariableTracker {
  /** Those at a fixed place in the frame, or at a constant. */
  homes: DebugHome[] = [];
  /** By rising anchor. */
  assignments: Assignment[] = [];
  /** By block of the input, and one more: its first anchor. */
  readonly blockStarts: Int32Array;
  /** The anchors below this belong to the prologue. */
  readonly prologueLength: Anchor;
  /** By anchor. */
  private readonly positions: Int32Array;
  /** The homes that start anew at each def of a local. */
  private readonly followers = new Map<LocalId, DebugHome[]>();

  /**
   * It turns the function's positions into anchors. `successors` joins the blocks of the input.
   * It lives until the function is printed, so it keeps no hold on `ssa`.
   */
  constructor(
    ssa: SsaFunction,
    info: DebugInfo,
    readonly debug: FunctionDebugInfo,
    readonly successors: Graph,
    residents: Uint8Array | undefined,
  ) {
    this.prologueLength = prologueLength(info, ssa, debug);
    this.positions = newIntegers(ssa.stepCount);
    this.blockStarts = newIntegers(ssa.blockCount + 1);
    for (let block = 0, anchor = 0; block < ssa.blockCount; block++) {
      for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
        this.positions[anchor] = ssa.positionOf(step);
        // A phi shares the anchor of the first instruction.
        ssa.setPosition(step, ssa.opOf(step) === Op.Phi ? anchor : anchor++);
      }
      this.blockStarts[block + 1] = anchor;
    }
    const frameAddresses = frameAddressesOf(ssa);
    for (const home of debug.homes) {
      const operand = operandOf(home.place);
      if (typeof operand !== 'number' || residents?.[operand] === 1 || frameAddresses.has(operand))
        this.homes.push(home);
      else this.follow(operand, home);
    }
    for (const binding of debug.bindings) {
      const operand = operandOf(binding.place);
      // Nothing says which version of a mutable local is meant.
      const isVague = typeof operand === 'number' && ssa.isMutable(operand);
      const anchor = this.blockStarts[binding.block] + binding.index;
      this.assignments.push({ anchor, subject: binding, place: isVague ? { kind: 'nothing' } : binding.place });
    }
  }

  positionOf(anchor: Anchor): Position {
    return anchor < 0 ? anchor : this.positions[anchor];
  }

  locationOf(anchor: Anchor): DebugLocationId | undefined {
    return anchor < 0 ? undefined : locationAt(this.debug, this.positions[anchor]);
  }

  /** By the address of each frame object that is promoted: the mutable locals that it has become, by their offsets. */
  notePromotions(ssa: SsaFunction, promoted: ReadonlyMap<LocalId, ReadonlyMap<number, LocalId>>): void {
    this.homes = this.homes.filter((home) => {
      const operand = operandOf(home.place);
      const fields = typeof operand === 'number' ? promoted.get(operand) : undefined;
      if (fields !== undefined && home.place.kind === 'memory')
        this.followFields(ssa, home, home.place.offsets, fields);
      return fields === undefined;
    });
  }

  noteVersion(local: LocalId, version: LocalId): void {
    const homes = this.followers.get(local);
    if (homes !== undefined) this.followers.set(version, homes);
  }

  /** Call it once the function is in SSA form, and before any step moves. */
  noteDefinitions(ssa: SsaFunction): void {
    const { blockStarts, assignments: bound } = this;
    this.assignments = [];
    for (const parameter of ssa.parameters) this.noteDefinition(parameter, 0);
    for (let block = 0; this.followers.size > 0 && block < blockStarts.length - 1; block++) {
      for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
        // What a pass has added may have a terminator's anchor, or none.
        const after = ssa.opOf(step) === Op.Phi ? 0 : ssa.positionOf(step) + 1;
        const anchor = Math.min(Math.max(after, blockStarts[block]), blockStarts[block + 1] - 1);
        for (let index = 0; index < ssa.resultCount(step); index++)
          this.noteDefinition(ssa.resultAt(step, index), anchor);
      }
    }
    this.assignments = this.assignments.concat(bound).sort((one, other) => one.anchor - other.anchor);
  }

  /** By local: the operand that has taken its place, or the local itself. */
  noteReplacements(ssa: SsaFunction, replacements: Int32Array): void {
    for (const assignment of this.assignments) {
      const { place } = assignment;
      const operand = operandOf(place);
      if (typeof operand !== 'number' || place.kind === 'nothing' || replacements[operand] === operand) continue;
      assignment.place = withOperand(place, toOperand(ssa, replacements[operand]));
    }
  }

  /** `partsOf` gives what holds a vector's bytes, end to end. Each becomes a piece of the variable. */
  noteParts(ssa: SsaFunction, partsOf: (vector: SsaOperand) => readonly SsaOperand[]): void {
    const split = (subject: DebugSubject, place: DebugBinding['place']) => {
      if (place.kind !== 'value') return undefined;
      const vector = typeof place.value === 'number' ? place.value : ssa.constant(place.value);
      if (!isVector(ssa.typeOf(vector))) return undefined;
      const parts = partsOf(vector);
      const [start, end] = [subject.piece?.bitOffset ?? 0, subject.piece?.bits ?? bitsOf(ssa.typeOf(vector))];
      return parts.flatMap((part, index) => {
        const bits = bitsOf(ssa.typeOf(part));
        const piece = { bitOffset: start + index * bits, bits: Math.min(bits, end - index * bits) };
        if (piece.bits <= 0 || ssa.isUndefined(part)) return [];
        const value = withOperand(place, toOperand(ssa, part));
        return [{ subject: { ...subject, piece: parts.length === 1 ? subject.piece : piece }, place: value }];
      });
    };
    this.homes = this.homes.flatMap(
      (home) =>
        split(home, home.place)?.map(({ subject, place }) => ({ ...home, piece: subject.piece, place })) ?? home,
    );
    this.assignments = this.assignments.flatMap((assignment): Assignment[] => {
      const pieces = split(assignment.subject, assignment.place);
      if (pieces === undefined) return [assignment];
      return [{ ...assignment, place: { kind: 'nothing' } }, ...pieces.map((piece) => ({ ...assignment, ...piece }))];
    });
  }

  private followFields(
    ssa: SsaFunction,
    home: DebugHome,
    path: readonly number[],
    fields: ReadonlyMap<number, LocalId>,
  ): void {
    const [start, ...offsets] = path;
    for (const [offset, local] of fields) {
      const piece = { bitOffset: (offset - start) * 8, bits: bitsOf(ssa.typeOf(local)) };
      if (offsets.length > 0) {
        if (offset === start) this.follow(local, { ...home, place: { kind: 'memory', address: local, offsets } });
      } else if (offset >= start && home.piece === undefined) {
        this.follow(local, { ...home, piece, place: { kind: 'value', value: local, addend: 0 } });
      }
    }
  }

  private follow(local: LocalId, home: DebugHome): void {
    if (this.followers.get(local)?.push(home) === undefined) this.followers.set(local, [home]);
  }

  private noteDefinition(version: LocalId, anchor: Anchor): void {
    for (const home of this.followers.get(version) ?? []) {
      this.assignments.push({ anchor, subject: home, place: withOperand(home.place, version) });
    }
  }
}
