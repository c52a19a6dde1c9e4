/**
 * Brings two accesses to neighbouring memory side by side, for a target that can make one instruction of them. The later
 * load moves up, and the earlier store down.
 *
 *     a = load p; ...; b = load p+8           a = load p; b = load p+8; ...
 *     store p, a; ...; store p+8, b           ...; store p, a; store p+8, b
 */
import { NONE } from '@placement/contracts';
import {
  bytesOf,
  Effect,
  Op,
  type SsaFunction,
  type SsaOperand,
  type StepId,
  StepWriter,
  type Type,
} from '@placement/ir';
import type { LoweringOptions } from '../lowered-function.js';
import { Definitions } from './touches.js';

type Pairs = NonNullable<LoweringOptions['pairsAccesses']>;

/** A move lengthens a value's life, so it passes at most this many steps. */
const FURTHEST = 32;
const DEEPEST_ADDRESS = 4;

/** A plain load or store that has no partner yet. */
interface Access {
  readonly step: StepId;
  readonly isStore: boolean;
  readonly type: Type;
  readonly base: SsaOperand;
  readonly offset: number;
  readonly size: number;
  /** How many steps had been passed before it, addresses aside. */
  readonly time: number;
}

export function gatherNeighbours(ssa: SsaFunction, order: Int32Array, pairs: Pairs): void {
  if (ssa.countMade(Op.Load) < 2 && ssa.countMade(Op.Store) < 2) return;
  const gatherer = new Gatherer(ssa, pairs);
  for (let rank = 0; rank < order.length; rank++) gatherer.visit(ssa.firstStep(order[rank]));
}

class Gatherer {
  private readonly definitions: Definitions;
  /** The first `count` can still meet a partner. */
  private readonly waiting: Access[] = [];
  private count = 0;

  constructor(
    private readonly ssa: SsaFunction,
    private readonly pairs: Pairs,
  ) {
    this.definitions = new Definitions(ssa);
  }

  visit(first: StepId): void {
    const { ssa } = this;
    this.count = 0;
    for (let step = first, time = 0, next: StepId; step !== NONE; step = next) {
      next = ssa.next(step);
      const op = ssa.opOf(step);
      if (op === Op.Address) {
        this.definitions.note(ssa.result(step), step);
        continue;
      }
      time++;
      if (op < Op.Load) continue;
      if (op <= Op.Store && ssa.accessOf(step) === 'plain') this.meet(this.describe(step, op === Op.Store, time));
      else if (this.count > 0 && ssa.effectOf(step) === Effect.OrdersLoads) this.count = 0;
    }
  }

  private describe(step: StepId, isStore: boolean, time: number): Access {
    const { ssa } = this;
    const type = ssa.typeOf(isStore ? ssa.storedOf(step) : ssa.result(step));
    let base = ssa.addressOf(step);
    let offset = 0;
    for (let depth = 0; depth < DEEPEST_ADDRESS; depth++) {
      const address = this.definitions.as(Op.Address, base);
      if (address === NONE || ssa.indexOf(address) !== NONE || Math.abs(ssa.offsetOf(address)) > 2 ** 31) break;
      base = ssa.baseOf(address);
      offset += ssa.offsetOf(address);
    }
    return { step, isStore, type: type === 'ptr' ? 'i64' : type, base, offset, size: bytesOf(type), time };
  }

  private meet(access: Access): void {
    const { waiting } = this;
    let at = this.count - 1;
    while (at >= 0 && !this.arePartners(waiting[at], access)) at--;
    const partner = at < 0 ? undefined : waiting[at];
    let kept = 0;
    for (let index = 0; index < this.count; index++) {
      const earlier = waiting[index];
      if (index === at || access.time - earlier.time >= FURTHEST || blocks(access, earlier)) continue;
      // A store that moves down comes to stand in the way of what it has passed.
      if (partner === undefined || !blocks(partner, earlier)) waiting[kept++] = earlier;
    }
    if (partner === undefined) waiting[kept++] = access;
    else if (partner.time + 1 < access.time || access.isStore) this.join(partner, access);
    this.count = kept;
  }

  private arePartners(one: Access, other: Access): boolean {
    if (one.base !== other.base || one.type !== other.type || one.isStore !== other.isStore) return false;
    if (other.time - one.time > FURTHEST) return false;
    return Math.abs(one.offset - other.offset) === one.size && this.pairs(one.size, Math.min(one.offset, other.offset));
  }

  private join(earlier: Access, later: Access): void {
    const { ssa } = this;
    if (later.isStore) return ssa.moveBefore(earlier.step, later.step);
    // Its own address may be made too late.
    const writer = new StepWriter(ssa).before(earlier.step);
    ssa.setOperand(later.step, 0, writer.offset(ssa.addressOf(earlier.step), later.offset - earlier.offset));
    ssa.moveBefore(later.step, ssa.next(earlier.step));
  }
}

/** Whether the access may touch what would have to pass it: the earlier store itself, or a partner of the earlier load. */
function blocks(access: Access, earlier: Access): boolean {
  if (!access.isStore && !earlier.isStore) return false;
  if (access.base !== earlier.base) return true;
  const overlaps = (start: number): boolean =>
    access.offset < start + earlier.size && start < access.offset + access.size;
  if (earlier.isStore) return overlaps(earlier.offset);
  return overlaps(earlier.offset - earlier.size) || overlaps(earlier.offset + earlier.size);
}
