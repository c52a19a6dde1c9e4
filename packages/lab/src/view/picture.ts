/** All that the page knows: plain data, which it gets as JSON. */
export interface Picture {
  readonly name: string;
  /** With those that overlap it, itself too. */
  readonly registers: readonly { readonly name: string; readonly aliases: readonly number[] }[];
  /** With the number of allocatable registers. Classes of one bank compete for them. */
  readonly classes: readonly { readonly name: string; readonly registers: number; readonly bank: number }[];
  readonly blocks: readonly BlockFacts[];
  readonly edges: readonly EdgeFacts[];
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
  readonly frequency: number;
  /** The edges that lead to it, the hottest first. */
  readonly incoming: readonly number[];
}

export interface EdgeFacts {
  readonly source: number;
  readonly target: number;
  readonly row: number;
  readonly frequency: number;
}

/** One line of each pane. An `edit` row is blank in a pane that inserts less there than another. */
export interface Row {
  readonly kind: 'block' | 'instruction' | 'edit' | 'edge';
  readonly block: number;
  /** The instruction that it stands with. */
  readonly at: number;
  /** Of an edge's own row, and of the edits on it. */
  readonly edge?: number;
}

export interface ValueFacts {
  readonly name: string;
  readonly classId: number;
  readonly traits: readonly string[];
  /** Of its first def in the function as given, if it has one. */
  readonly row?: number;
  /** The other values that `leave-ssa` has merged into it. */
  readonly merged?: readonly number[];
  /** The source's variables that are bound to it, or to one of those, the most often bound first. */
  readonly variables?: readonly string[];
}

/** What one allocator made of the function. */
export interface Pane {
  readonly name: string;
  readonly summary: string;
  /** Then it has no lanes, bars or holdings. */
  readonly isTranscript: boolean;
  readonly rejection?: Rejection;
  /** By row. */
  readonly lines: readonly Line[];
  /** A character for each row: `≠` for work that another pane doesn't do there, `≈` for other locations, or a space. */
  readonly marks: string;
  readonly edits: readonly Edit[];
  readonly holdings: readonly Holding[];
  /** By value: the one that this allocator saw in its place. */
  readonly standsFor: readonly number[];
  /** Each lane's home. A home has several lanes where it holds several values at once. */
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

/** Work that an allocation adds: an inserted instruction, or an operand in a slot. */
export interface Work {
  readonly kind: 'spill' | 'reload' | 'move' | 'remat' | 'operand';
  readonly value?: number;
}

export interface Edit extends Work {
  readonly row: number;
  /** Its price, as often as it is expected to run. */
  readonly cost: number;
}

/** A location holds a live value at the start of each row from `first` up to `end`. Slot n is at -2 - n. */
export type Holding = readonly [location: number, value: number, first: number, end: number];

/** An edge goes by the name of its source. */
export type Line = readonly (string | Mention | { readonly block: number } | { readonly edge: number })[];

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
