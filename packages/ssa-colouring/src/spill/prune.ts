/**
 * Takes back what the spiller's hopes didn't earn. It only shortens stays, so pressure never rises.
 *
 *     loop:  print %a            Were the call hot, %b would be reloaded after it in each round, and never read.
 *            call                So it leaves before the loop. Were the call rare, it would stay.
 *            branch loop, done
 *     done:  return %b
 *
 * The *head* of a stay runs from its arrival to its first use. Keeping a head may take a reload on an edge, and
 * dropping it one before that use, or a store. A minimum cut weighs those. The papers have no such step: they know only
 * loops, and this knows each block's frequency.
 */
import { earlyPoint, newReals, NONE, type ValueId, ValueTrait } from '@placement/contracts';
import { Price } from '@placement/costs';
import type { Context } from '../context.js';
import { Arrival, type Link, type Plan, type Stay } from '../plan.js';
import { MinimumCut } from './minimum-cut.js';

/** Within a block an earlier fetch costs no more than a later one. */
const TIE_BREAK = 0.01;

export function prune(context: Context, plan: Plan): void {
  const storePrices = priceStores(context, plan);
  const cut = new MinimumCut(plan.stays.length);
  for (const stay of plan.stays) {
    if (stay.isEmpty) continue;
    cut.addWorth(stay.id, worthOfHead(context, stay, storePrices[stay.value]));
    for (let link = stay.incoming; link !== undefined; link = link.nextIncoming)
      addLink(context, cut, link, storePrices[stay.value]);
  }
  const isKept = cut.solve(context.mostSteps);
  if (!cut.isExact) context.input.noteFallback?.('pruning ran out of steps, so some reloads on edges may be wasted');
  for (const stay of plan.stays) if (isKept[stay.id] === 0) dropHead(stay);
  for (const stay of plan.stays) if (!stay.isEmpty) trimTail(context, stay, storePrices[stay.value]);
}

/** By value: what it costs to leave the registers once more. That is nothing if the rewriter will store after each def. */
function priceStores({ input, prices }: Context, plan: Plan): Float64Array {
  const { problem, liveness } = input;
  const leavingRates = newReals(problem.valueCount);
  for (const stay of plan.stays) {
    const { value, block } = stay;
    if (stay.isEvicted) leavingRates[value] += prices.blockRate(block);
    if (!stay.isExit) continue;
    // The chain of links runs from the last edge to the first.
    let link = stay.outgoing;
    for (let edge = problem.endEdge(block) - 1; edge >= problem.firstEdge(block); edge--) {
      let goesOn = false;
      for (; link?.edge === edge; link = link.nextOutgoing) goesOn ||= link.target.value === value;
      const target = problem.targetOf(edge);
      const start = earlyPoint(problem.firstInstruction(target));
      if (!goesOn && liveness.covers(value, start) && !problem.startsBlock(target, value))
        leavingRates[value] += prices.edgeRate(edge);
    }
  }
  return leavingRates.map((rate, value) => (rate >= prices.storeRateAtDefs(value) ? 0 : Price.transfer));
}

/** What it saves within its own block. */
function worthOfHead({ input, prices }: Context, stay: Stay, storePrice: number): number {
  const fetch = prices.fetchOf(stay.value);
  let worth = Math.min(fetch, stay.laterGain);
  if (stay.arrival === Arrival.Reload) worth += Math.min(fetch, stay.arrivalGain) - fetch + TIE_BREAK;
  else if (stay.arrival === Arrival.Def) {
    const isConstant = input.problem.valueIs(stay.value, ValueTrait.Rematerialisable);
    worth += isConstant ? TIE_BREAK - Price.remat : storePrice;
  }
  return worth * prices.blockRate(stay.block);
}

/** A source that is used in its own block reaches the edge whatever the cut says, so it is no node. */
function addLink(context: Context, cut: MinimumCut, link: Link, storePrice: number): void {
  const { source, target, brought } = link;
  const rate = context.prices.edgeRate(link.edge);
  const reload = context.prices.fetchOf(brought) * rate;
  const store = storePrice * rate;
  if (source === undefined) cut.addWorth(target.id, sharesSlot(context, brought, target.value) ? -reload : store);
  else if (source.firstUse !== NONE) cut.addWorth(target.id, store);
  else cut.join(source.id, target.id, reload, store);
}

function sharesSlot({ input, webOf }: Context, brought: ValueId, value: ValueId): boolean {
  if (brought === value) return true;
  return webOf[brought] === webOf[value] && !input.problem.valueIs(brought, ValueTrait.Rematerialisable);
}

function dropHead(stay: Stay): void {
  stay.from = stay.firstUse === NONE ? stay.to : earlyPoint(stay.firstUse);
  stay.arrival = Arrival.Reload;
  stay.arrivalGain = 0;
}

/** A stay that leads to no other ends with its last use, unless that would move a store to hotter code. */
function trimTail({ prices }: Context, stay: Stay, storePrice: number): void {
  for (let link = stay.outgoing; link !== undefined; link = link.nextOutgoing) {
    if (link.target.arrival === Arrival.Entry) return;
  }
  if (stay.isExit && storePrice > 0) return;
  if (stay.neededUntil < stay.to) stay.isExit = false;
  stay.to = Math.min(stay.to, stay.neededUntil);
  const isWasted = stay.arrival === Arrival.Reload && stay.arrivalGain + stay.laterGain < prices.fetchOf(stay.value);
  if (isWasted) stay.to = stay.from;
}
