/**
 * Makes fewer and wider accesses of those in a block:
 *
 *     zext(load p) << 8 | zext(load p+1)      zext(bswap(load.i16 p))
 *     store p, 1; store p+1, 0                store.i16 p, 1
 *     a = load p; ...; b = sext a             b = sext(load p); a = trunc b
 */
import { NONE } from '@placement/contracts';
import { Effect, isLocal, Op, type SsaFunction, type StepId, StepWriter } from '@placement/ir';
import type { Draft } from '../draft.js';
import { ByteLoads } from './byte-loads.js';
import { ConstantStores } from './constant-stores.js';
import { Definitions } from './touches.js';

/** A run of stores is cut off at this length, since each is compared with those before it. */
const MOST_STORES = 16;

/** It leaves the steps that it has made needless to `removeDeadCode`. */
export function joinAccesses({ ssa, flow: { order } }: Draft): void {
  if (ssa.countMade(Op.Load) + ssa.countMade(Op.Store) < 2) return;
  const definitions = new Definitions(ssa);
  const bytes = new ByteLoads(ssa, definitions);
  const constants = new ConstantStores(ssa, definitions);
  for (let rank = 0; rank < order.length; rank++) visit(ssa, ssa.firstStep(order[rank]), definitions, bytes, constants);
}

function visit(
  ssa: SsaFunction,
  first: StepId,
  definitions: Definitions,
  bytes: ByteLoads,
  constants: ConstantStores,
): void {
  const { stores } = constants;
  for (let step = first, next: StepId; step !== NONE; step = next) {
    next = ssa.next(step);
    const op = ssa.opOf(step);
    if (op <= Op.Load) definitions.note(ssa.result(step), step);
    if (op === Op.Sext) extendAtLoad(ssa, step, definitions);
    else if (op === Op.Or && bytes.loads.length > 1) bytes.ors.push(step);
    if (op < Op.Load) continue;
    const isPlain = op <= Op.Store && ssa.accessOf(step) === 'plain';
    if (stores.length > 0 && (op !== Op.Store || !isPlain || stores.length === MOST_STORES)) constants.join();
    if (op === Op.Load && isPlain) {
      if (ssa.typeOf(ssa.result(step)) === 'i8') bytes.loads.push(step);
      continue;
    }
    if (bytes.loads.length > 0 && (op >= Op.Jump || ssa.effectOf(step) === Effect.OrdersLoads)) bytes.join();
    if (isPlain && (stores.length > 0 || !isLocal(ssa.storedOf(step)))) stores.push(step);
  }
}

/** A load that has other users too can then still extend as it loads. */
function extendAtLoad(ssa: SsaFunction, extension: StepId, definitions: Definitions): void {
  const load = definitions.as(Op.Load, ssa.inputOf(extension));
  if (load === NONE || ssa.accessOf(load) !== 'plain') return;
  const loaded = ssa.result(load);
  if (ssa.typeOf(loaded) !== 'i32' || ssa.typeOf(ssa.result(extension)) !== 'i64') return;
  ssa.setResult(load, 0, ssa.addLocal('i32'));
  ssa.setOperand(extension, 0, ssa.result(load));
  if (ssa.next(load) !== extension) ssa.moveBefore(extension, ssa.next(load));
  ssa.setPosition(extension, ssa.positionOf(load));
  const truncation = new StepWriter(ssa).after(extension).blank(Op.Trunc, loaded, 1);
  ssa.setOperand(truncation, 0, ssa.result(extension));
  definitions.note(loaded, truncation);
}
