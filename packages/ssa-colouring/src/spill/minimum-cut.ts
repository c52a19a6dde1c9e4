import { newBytes, newIntegers, newReals, NONE } from '@placement/contracts';

const LOST = -1;

/**
 * Divides nodes into those that are kept and those that are dropped, at the least cost, by augmenting paths. Each node
 * has a cost for either fate, and two that are joined have one for each way of parting them. A tie drops.
 */
export class MinimumCut {
  /** Whether the search ended within its steps. If not, more nodes are kept than is best. */
  isExact = true;
  /** By node: the cost of dropping it, less that of keeping it, and less the flow that it has taken in. */
  private readonly worths: Float64Array;
  private readonly firstArcs: Int32Array;
  // By arc. Each has its reverse beside it.
  private readonly heads: number[] = [];
  private readonly nextArcs: number[] = [];
  private readonly capacities: number[] = [];

  constructor(nodeCount: number) {
    this.worths = newReals(nodeCount);
    this.firstArcs = newIntegers(nodeCount).fill(NONE);
  }

  /** Below 0 where keeping it costs more than dropping it. */
  addWorth(node: number, worth: number): void {
    this.worths[node] += worth;
  }

  join(one: number, other: number, ifOnlyOtherKept: number, ifOnlyOneKept: number): void {
    this.addArc(one, other, ifOnlyOtherKept);
    this.addArc(other, one, ifOnlyOneKept);
  }

  /** By node: 1 if it is kept. */
  solve(mostSteps: number): Uint8Array {
    this.settleDebts(mostSteps);
    const { worths, heads, nextArcs, capacities } = this;
    const isKept = newBytes(worths.length);
    const pending: number[] = [];
    for (let node = 0; node < worths.length; node++) if (worths[node] > 0) pending.push(node);
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      if (isKept[node] === 1) continue;
      isKept[node] = 1;
      for (let arc = this.firstArcs[node]; arc !== NONE; arc = nextArcs[arc]) {
        if (capacities[arc ^ 1] > 0 && isKept[heads[arc]] === 0) pending.push(heads[arc]);
      }
    }
    return isKept;
  }

  private addArc(from: number, to: number, capacity: number): void {
    this.nextArcs.push(this.firstArcs[from]);
    this.capacities.push(capacity);
    this.firstArcs[from] = this.heads.push(to) - 1;
  }

  /** Each node that is worth less than nothing sends its debt to the nearest that can bear it. */
  private settleDebts(mostSteps: number): void {
    const { worths, firstArcs, heads, nextArcs, capacities } = this;
    /** By node: the latest search that reached it, or `LOST` where no path leads on to any worth. */
    const seenIn = newIntegers(worths.length);
    const cameBy = newIntegers(worths.length);
    const queue = newIntegers(worths.length);
    for (let debtor = 0, search = 0, steps = 0; debtor < worths.length; debtor++) {
      while (worths[debtor] < 0 && seenIn[debtor] !== LOST) {
        this.isExact = steps < mostSteps;
        if (!this.isExact) return;
        seenIn[(queue[0] = debtor)] = ++search;
        let hasFlowed = false;
        let length = 1;
        for (let next = 0; next < length && worths[debtor] < 0; next++) {
          const node = queue[next];
          if (worths[node] > 0) {
            hasFlowed = true;
            steps += this.send(debtor, node, cameBy);
            if (worths[node] > 0) break;
          }
          for (let arc = firstArcs[node]; arc !== NONE; arc = nextArcs[arc], steps++) {
            const head = heads[arc];
            if (capacities[arc] <= 0 || seenIn[head] === search || seenIn[head] === LOST) continue;
            seenIn[(queue[length++] = head)] = search;
            cameBy[head] = arc;
          }
        }
        if (!hasFlowed) for (let index = 0; index < length; index++) seenIn[queue[index]] = LOST;
      }
    }
  }

  /** Gives the length of the path. */
  private send(debtor: number, bearer: number, cameBy: Int32Array): number {
    const { worths, heads, capacities } = this;
    let amount = Math.min(-worths[debtor], worths[bearer]);
    let length = 0;
    for (let node = bearer; node !== debtor; node = heads[cameBy[node] ^ 1], length++)
      amount = Math.min(amount, capacities[cameBy[node]]);
    for (let node = bearer; node !== debtor; node = heads[cameBy[node] ^ 1]) {
      capacities[cameBy[node]] -= amount;
      capacities[cameBy[node] ^ 1] += amount;
    }
    worths[debtor] += amount;
    worths[bearer] -= amount;
    return length;
  }
}
