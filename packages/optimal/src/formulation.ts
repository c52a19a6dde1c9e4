/**
 * The integer program. A binary variable for each value and each of its legal homes says that it is there. At each
 * point a unit holds one party of equal values at most, under one name. Each price that depends on several homes is a real
 * variable, which the constraints push up and the objective pushes down.
 */
import { isRegister, type Place, type RegisterId, type ValueId, type WeigherInput } from '@placement/contracts';
import { IntegerProgram, type Term, type Variable } from './integer-program.js';
import type { Prices, Shortage } from './prices.js';
import { Rules } from './rules.js';

const plus = (variable: Variable): Term => [variable, 1];
const minus = (variable: Variable): Term => [variable, -1];

export class Formulation {
  readonly program = new IntegerProgram();
  private readonly rules: Rules;
  /** By value. */
  private readonly choices: ReadonlyMap<Place, Variable>[];
  private readonly saved: readonly (Variable | undefined)[];
  private readonly presences = new Map<string, Variable>();

  constructor(
    private readonly input: WeigherInput,
    private readonly prices: Prices,
  ) {
    const { program } = this;
    this.rules = new Rules(input, prices);
    const unmet = new Float64Array(input.problem.valueCount);
    for (const { value, price } of prices.affinities) unmet[value] += price;
    this.choices = this.rules.homes.map((homes, value) => {
      const priceOf = (home: Place): number => prices.ofHome(value, home) + (isRegister(home) ? 0 : unmet[value]);
      return new Map(homes.map((home) => [home, program.binary(priceOf(home))]));
    });
    this.saved = prices.saves.map((price) => (price > 0 ? program.binary(price) : undefined));

    for (const choice of this.choices) program.exactly([...choice.values()].map(plus), 1);
    for (const values of largestSets(prices.live)) this.keepApart(values);
    for (const { value, sources, price } of prices.affinities) {
      for (const register of sources.includes(value) ? [] : this.rules.homes[value].filter(isRegister)) {
        this.chargeUnless(value, register, this.choicesOf(sources, register), price);
      }
    }
    for (const { value, register, other, excuses, price } of prices.misfits) {
      const excusing = excuses.flatMap((home) => this.choicesOf([other], home));
      this.chargeUnless(value, register, excusing, price);
    }
    for (const shortage of prices.shortages) this.chargeShortage(shortage);
  }

  /** The binary variables that are 1 under these homes. */
  encode(homes: readonly Place[]): Variable[] {
    const saves = this.prices.savedFor(homes).flatMap((register) => this.saved[register] ?? []);
    return [...homes.flatMap((home, value) => this.choicesOf([value], home)), ...saves];
  }

  decode(solution: Float64Array): Place[] {
    return this.choices.map(
      (choice) => [...choice].reduce((best, next) => (solution[next[1]] > solution[best[1]] ? next : best))[0],
    );
  }

  private choicesOf(values: readonly ValueId[], home: Place): Variable[] {
    return values.flatMap((value) => this.choices[value].get(home) ?? []);
  }

  private keepApart(values: readonly ValueId[]): void {
    const { program, input } = this;
    const { classes, registers } = input.machine;
    const presentIn = new Map<RegisterId, Term[]>();
    for (const { id, order } of classes) {
      const parties = this.rules.parties(values.filter((value) => input.problem.classOf(value) === id));
      for (const register of order) {
        const present = parties.flatMap((party) => this.presence(party, register)).map(plus);
        for (const unit of registers[register].units) presentIn.set(unit, [...(presentIn.get(unit) ?? []), ...present]);
      }
    }
    for (const [unit, present] of presentIn) {
      const saves = present.length === 0 ? [] : registers[unit].aliases.flatMap((holder) => this.saved[holder] ?? []);
      for (const saved of saves) program.atMost([...present, minus(saved)], 0);
      if (saves.length === 0 && present.length > 1) program.atMost(present, 1);
    }
  }

  /** A variable that is 1 if a member of the party is in the register. There is none if none can be. */
  private presence(party: readonly ValueId[], register: RegisterId): Variable[] {
    const members = party.filter((value) => this.choices[value].has(register)).sort((a, b) => a - b);
    if (members.length < 2) return this.choicesOf(members, register);
    const key = [register, ...members].join();
    const known = this.presences.get(key);
    if (known !== undefined) return [known];
    const presence = this.program.real(0);
    this.presences.set(key, presence);
    for (const member of members) {
      const rivals = members.filter((other) => other < member && !this.rules.mayShare(member, other));
      for (const group of [[member], ...rivals.map((rival) => [member, rival])]) {
        this.program.atMost([...this.choicesOf(group, register).map(plus), minus(presence)], 0);
      }
    }
    this.program.atMost([plus(presence)], 1);
    return [presence];
  }

  /** Charges the value for being in the register, unless one of these choices is made too. */
  private chargeUnless(value: ValueId, register: RegisterId, excuses: readonly Variable[], price: number): void {
    const choice = this.choices[value].get(register);
    if (choice !== undefined)
      this.program.atMost([plus(choice), ...excuses.map(minus), minus(this.program.real(price))], 0);
  }

  private chargeShortage({ crowds, registers, price }: Shortage): void {
    const { machine, problem } = this.input;
    const borrowed = this.program.real(price);
    for (const { live, needy } of crowds) {
      const { order } = machine.classes[problem.classOf(live[0])];
      const held = this.rules.parties(live).flatMap((party) => order.flatMap((each) => this.presence(party, each)));
      const staged = needy.flatMap((value) => [...this.choices[value]].filter(([home]) => !isRegister(home)));
      this.program.atMost([...held.map(plus), ...staged.map(([, choice]) => plus(choice)), minus(borrowed)], registers);
    }
  }
}

/** A set that another one contains needs no constraint of its own. */
function largestSets(live: readonly (readonly ValueId[])[]): (readonly ValueId[])[] {
  const largest: (readonly ValueId[])[] = [];
  for (const values of [...live].sort((a, b) => b.length - a.length)) {
    if (!largest.some((other) => values.every((value) => other.includes(value)))) largest.push(values);
  }
  return largest;
}
