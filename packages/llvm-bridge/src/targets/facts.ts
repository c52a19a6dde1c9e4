/** What the bridge must know of a target, and llc's text does not say. */
export interface TargetFacts {
  readonly name: string;
  readonly triple: string;
  readonly llc: {
    readonly always: readonly string[];
    /** For a run that stops or starts at allocation. */
    readonly halves: readonly string[];
    readonly lastOfSelection: string;
    readonly lastOfAllocation: string;
  };
  /** The first holds integers. A bank of tuples follows that of its members. */
  readonly banks: readonly Bank[];
  /** LLVM's classes. Those that it derives from these, such as `a_and_b`, are worked out from their names. */
  readonly classes: Readonly<Record<string, ClassFacts>>;
  /** The classes of the extensions that the bridge leaves out, by what a message calls them. */
  readonly extensions: Readonly<Record<string, RegExp>>;
  readonly subRegisters: Readonly<Record<string, SubRegister>>;
  /** Physical registers that overlap none of the banks', and pass through as they are. */
  readonly untracked: RegExp;
  /** Those of them that hold the same everywhere. */
  readonly constants: readonly string[];
  /** The masks that keep at least what the first does, which is the usual convention's, and little more. */
  readonly usualMasks: readonly string[];
  /** By mask and then by register, the bytes that a call keeps. */
  readonly masks: Readonly<Record<string, Readonly<Record<string, number>>>>;
  readonly framePointer: string;
  readonly basePointer: string;
  /** What a function may not use, beside its frame's registers and those of `+reserve-…`, by a name for its Machine. */
  reserved(traits: FunctionTraits): Readonly<Record<string, readonly string[]>>;
  needsFramePointer(traits: FunctionTraits): boolean;
  needsBasePointer(traits: FunctionTraits): boolean;
  /** Why llc can't go on from this function's machine IR, if it can't. */
  lostState(traits: FunctionTraits): string | undefined;
  /** Mends what llc writes, and won't read. */
  mend?(text: string): string;
  readonly jump: string;
  readonly branches: RegExp;
  /** The terminators after which nothing falls through. */
  readonly barriers: RegExp;
  /** Opcodes that may be repeated anywhere, if they read no register but constants. */
  readonly repeatable: RegExp;
  /** Likewise, if what they load never changes. */
  readonly loads: RegExp;
  /** The register of condition flags that repeatable opcodes write, and for each of them a form that doesn't. */
  readonly flags?: { readonly register: string; readonly spared: Readonly<Record<string, readonly string[]>> };
  /** The operands that follow a slot in an address. */
  readonly addressRest: readonly string[];
  readonly folds: readonly Fold[];
  /** Opcodes whose operands 1 and 2 may change places. */
  readonly commutes?: RegExp;
}

/** Registers that are alike to an allocator: one class of the Machine. */
export interface Bank {
  readonly name: string;
  /** Best first. */
  readonly registers: readonly string[];
  /** LLVM's names for the registers, or for parts of them. A value of some size moves by the first view of that size. */
  readonly views: Readonly<Record<string, View>>;
  /** How llc's prologue saves them, if not by a store each. */
  readonly saves?: 'pushed' | 'paired';
  readonly scratch: readonly string[];
  /** For tuples, the members of each. Their names, joined by `_`, make its name. */
  readonly members?: readonly (readonly string[])[];
  storage(size: number, register: string, traits: FunctionTraits): Storage;
}

export interface View {
  /** The bytes of a value that is seen so. */
  readonly size: number;
  /** In the order of the bank's registers. */
  readonly names: readonly string[];
  readonly offset?: number;
  /** Writing it zeroes the rest of the register. */
  readonly clearsRest?: boolean;
}

/** Each is an opcode and operands, where `SLOT` stands for the address, `REGISTER` for the register and `MEMBERS` for a tuple's. */
export interface Storage {
  readonly store: readonly string[];
  readonly load: readonly string[];
}

export interface ClassFacts {
  readonly bank: string;
  readonly view: string;
  /** Absent where it has the whole bank. */
  readonly registers?: readonly string[];
}

export interface SubRegister {
  readonly view: string;
  /** Within a tuple, the first member that is meant, and how many if they make a tuple themselves. */
  readonly member?: number;
  readonly count?: number;
}

/** An opcode that has a form with one operand in memory. */
export interface Fold {
  readonly opcodes: RegExp;
  /** The replacement for what `opcodes` matches. */
  readonly form: string;
  /** The operands that the address replaces, which must name one virtual register. */
  readonly operands: readonly number[];
  readonly appended?: string;
}

export interface FunctionTraits {
  readonly attributes: string;
  /** The features that are on, without their `+`. */
  readonly features: ReadonlySet<string>;
  readonly opcodes: ReadonlySet<string>;
  readonly classes: ReadonlySet<string>;
  readonly instructionCount: number;
  readonly hasJumpTables: boolean;
  /** It moves the stack pointer by amounts that llc doesn't know. */
  readonly hasDynamicStack: boolean;
  readonly realignsStack: boolean;
  readonly largestCallFrame: number;
}

/** Such as `x8`, `x9` and `x10`. */
export function numbered(prefix: string, first: number, last: number, suffix = ''): string[] {
  return Array.from({ length: last - first + 1 }, (_, index) => `${prefix}${first + index}${suffix}`);
}

export function each<T>(names: readonly string[], entry: T): Record<string, T> {
  return Object.fromEntries(names.map((name) => [name, entry]));
}
