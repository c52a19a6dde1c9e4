import { isRegister, type Location, newIntegers } from '@placement/contracts';

/** A set of (site, location) pairs that empties in constant time. One register and one slot a site are the fast case. */
export class Visited {
  /** For each site: a generation and a register, then a generation and a slot. */
  private readonly cells: Int32Array;
  private overflow: Set<number> | undefined = undefined;
  private generation = 1;

  constructor(private readonly siteCount: number) {
    this.cells = newIntegers(siteCount * 4);
  }

  /** Whether the pair is new. */
  add(site: number, location: Location): boolean {
    const { cells, generation } = this;
    const cell = site * 4 + (isRegister(location) ? 0 : 2);
    if (cells[cell] === generation) return cells[cell + 1] !== location && this.addOverflow(site, location);
    cells[cell] = generation;
    cells[cell + 1] = location;
    return true;
  }

  clear(): void {
    this.generation++;
    this.overflow = undefined;
  }

  private addOverflow(site: number, location: Location): boolean {
    const overflow = (this.overflow ??= new Set());
    return overflow.size < overflow.add(location * this.siteCount + site).size;
  }
}
