import { isRegister, type Place, type Placement, type WeigherInput } from '@placement/contracts';
import { idsBetween } from './live-sets.js';
import { type Crowd, Prices } from './prices.js';

/** What the model charges for a Placement that the verifier accepts, or `undefined` if it splits a value. */
export function homeCost(input: WeigherInput, placement: Placement): number | undefined {
  const values = idsBetween(0, input.problem.valueCount);
  if (values.some((value) => placement.isSplit(value))) return undefined;
  return totalPrice(
    new Prices(input),
    values.map((value) => placement.homeOf(value)),
  );
}

/** `homes` is by value. */
export function totalPrice(prices: Prices, homes: readonly Place[]): number {
  const registersWanted = ({ live, needy }: Crowd): number =>
    new Set(live.map((value) => homes[value]).filter(isRegister)).size +
    needy.filter((value) => !isRegister(homes[value])).length;
  let total = homes.reduce((sum, home, value) => sum + prices.ofHome(value, home), 0);
  for (const { value, sources, price } of prices.affinities) {
    if (!isRegister(homes[value]) || sources.every((source) => homes[source] !== homes[value])) total += price;
  }
  for (const { value, register, other, excuses, price } of prices.misfits) {
    if (homes[value] === register && !excuses.includes(homes[other])) total += price;
  }
  for (const { crowds, registers, price } of prices.shortages) {
    total += price * Math.max(0, ...crowds.map((crowd) => registersWanted(crowd) - registers));
  }
  for (const register of prices.savedFor(homes)) total += prices.saves[register];
  return total;
}
