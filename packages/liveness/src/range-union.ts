import { type Liveness, type Point, type ValueId } from '@placement/contracts';

/** A page with more bounds than this is cut in two, so that adding a range moves few others. */
const LONGEST_PAGE = 256;

// Copied, and not written as literals: after one large function, V8 would put a literal's arrays in its old space for good.
const NO_BOUNDS: Point[] = [];
const NO_PAGES = [NO_BOUNDS];

/** The sorted ranges of values that share a place, and so never overlap. */
export class RangeUnion {
  /** The number of ranges. */
  size = 0;
  /** In program order. Each holds the `from` and the `to` of some ranges. Most unions have one. */
  private readonly pages: Point[][] = NO_PAGES.slice();

  constructor(
    private readonly liveness: Liveness,
    value: ValueId,
  ) {
    this.pages[0] = NO_BOUNDS.slice();
    this.absorbValue(value);
  }

  get froms(): readonly Point[] {
    return this.pages.flat().filter((_, index) => index % 2 === 0);
  }

  get tos(): readonly Point[] {
    return this.pages.flat().filter((_, index) => index % 2 === 1);
  }

  /** Copies the ranges into two columns, from this index on. */
  writeTo(froms: Int32Array, tos: Int32Array, first: number): void {
    for (let index = 0, range = first; index < this.pages.length; index++) {
      const page = this.pages[index];
      for (let bound = 0; bound < page.length; bound += 2) {
        froms[range] = page[bound];
        tos[range++] = page[bound + 1];
      }
    }
  }

  overlapsValue(value: ValueId): boolean {
    const { liveness } = this;
    for (let range = liveness.firstRange(value), end = liveness.endRange(value); range < end; range++) {
      if (this.meets(liveness.from(range), liveness.to(range))) return true;
    }
    return false;
  }

  absorbValue(value: ValueId): void {
    const { liveness } = this;
    for (let range = liveness.firstRange(value), end = liveness.endRange(value); range < end; range++) {
      this.insert(liveness.from(range), liveness.to(range));
    }
  }

  overlaps(other: RangeUnion): boolean {
    if (other.size > this.size) return other.overlaps(this);
    for (const page of other.pages) {
      for (let bound = 0; bound < page.length; bound += 2) if (this.meets(page[bound], page[bound + 1])) return true;
    }
    return false;
  }

  absorb(other: RangeUnion): void {
    for (const page of other.pages) {
      for (let bound = 0; bound < page.length; bound += 2) this.insert(page[bound], page[bound + 1]);
    }
  }

  private meets(from: Point, to: Point): boolean {
    const page = this.pages[this.pageReaching(from)];
    let low = 0;
    for (let high = page.length >> 1; low < high;) {
      const middle = (low + high) >> 1;
      if (page[middle * 2 + 1] > from) high = middle;
      else low = middle + 1;
    }
    return low * 2 < page.length && page[low * 2] < to;
  }

  private insert(from: Point, to: Point): void {
    const index = this.pageReaching(from);
    const page = this.pages[index];
    let bound = page.length;
    page.push(from, to);
    for (; bound > 0 && page[bound - 2] > from; bound -= 2) {
      page[bound] = page[bound - 2];
      page[bound + 1] = page[bound - 1];
    }
    page[bound] = from;
    page[bound + 1] = to;
    this.size++;
    if (page.length > LONGEST_PAGE) this.pages.splice(index + 1, 0, page.splice(LONGEST_PAGE / 2));
  }

  /** The first page that ends after the point, or else the last. */
  private pageReaching(point: Point): number {
    const { pages } = this;
    let low = 0;
    for (let high = pages.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (pages[middle][pages[middle].length - 1] > point) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
