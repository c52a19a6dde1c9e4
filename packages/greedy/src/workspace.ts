import { MinimumCut } from './minimum-cut.js';
import { Offers } from './offers.js';
import { PartGraph } from './part-graph.js';
import { Ranges } from './ranges.js';

/** The large columns. They serve one function after another, since making and clearing them costs more than their use. */
export class Workspace {
  readonly ranges = new Ranges();
  readonly graph: PartGraph;
  readonly offers: Offers;
  readonly cut: MinimumCut;
  /** By lane of units; see `RegisterFile`. */
  readonly signatures: (Int32Array | undefined)[] = [];

  constructor(readonly hasWideSets: boolean) {
    this.graph = new PartGraph(hasWideSets);
    this.offers = new Offers(this.graph, hasWideSets);
    this.cut = new MinimumCut(this.graph, this.offers);
  }

  clear(): void {
    this.ranges.clear();
    this.graph.clear();
    this.offers.clear();
    this.cut.clear();
  }
}
