/** All that the page knows: plain data, which it gets as JSON. */
export interface Picture {
  readonly name: string;
  /** With those that overlap it, itself too. */
  readonly registers: readonly { readonly name: string; readonly aliases: readonly number[] }[];
  /** With the number of allocatable registers. Classes of one bank compete for them. */
  readonly classes: readonly { readonly name: string; readonly registers: number; readonly bank: number }[];
  readonly blocks: readonly BlockFacts[];
  /** By class and then by instruction: the most values that are live at one of its points. */
  readonly pressure: readonly (readonly number[])[];
  readonly rows: readonly Row[];
  /** By instruction. */
  readonly rowOfInstruction: readonly number[];
  readonly values: readonly ValueFacts[];
  readonly panes: readonly Pane[];
  readonly sheets: readonly Sheet[];
}

export interface BlockFacts {
  readonly name: string;
  readonly row: number;
  readonly sheet: number;
}

/** One line of each pane. An `edit` row is blank in a pane that inserts less there than another. */
export interface Row {
  readonly kind: 'block' | 'instruction' | 'edit' | 'edge';
  readonly block: number;
  /** The instruction that it stands with. */
  readonly at: number;
}

export interface ValueFacts {
  readonly name: string;
  readonly classId: number;
  readonly traits: readonly string[];
  /** Runs of points, each from one up to another. */
  readonly ranges: readonly (readonly [number, number])[];
}

/** What one allocator made of the function. */
export interface Pane {
  readonly name: string;
  readonly summary: string;
  readonly rejection?: Rejection;
  /** By row. */
  readonly lines: readonly Line[];
  /** Each lane's home. A home has several lanes where it holds several values at once. A transcript has none. */
  readonly lanes: readonly Home[];
  readonly bars: readonly Bar[];
  /** By value. */
  readonly verdicts: readonly Verdict[];
}

export interface Rejection {
  readonly message: string;
  readonly row?: number;
  /** The values that the message names. */
  readonly values: readonly number[];
}

export type Line = readonly (string | Mention | { readonly block: number })[];

export interface Mention {
  readonly value: number;
  readonly isDef: boolean;
  readonly location?: string;
}

export interface Home {
  readonly kind: 'register' | 'stack' | 'remat' | 'unplaced';
  readonly name: string;
  readonly register?: number;
}

/** A run of points over which a value is live in one home. */
export interface Bar {
  readonly value: number;
  readonly lane: number;
  readonly from: number;
  readonly to: number;
  /** In rows. */
  readonly top: number;
  readonly bottom: number;
  /** If a split starts it: the lane that the value comes from. */
  readonly splitFrom?: number;
}

/** What the allocator was told about a value, and the slot that it ended with. */
export interface Verdict {
  readonly weight: number;
  readonly allowed: readonly number[];
  readonly hints: readonly Line[];
  readonly slot?: number;
}

/** A part of the control-flow graph, laid out in pixels. */
export interface Sheet {
  readonly width: number;
  readonly height: number;
  readonly nodes: readonly SheetNode[];
  readonly edges: readonly { readonly path: string; readonly isBackward: boolean }[];
}

export interface SheetNode {
  readonly block: number;
  readonly label: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** It is drawn in full on another sheet. */
  readonly isElsewhere: boolean;
}
