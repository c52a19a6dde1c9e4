/**
 * A row of a target's table. Selection takes the Problem's operands from it, the last check what the instruction reads
 * and writes, the printer its spelling, and the encoder its encoding:
 *
 *     opcode('subq {2},{0}', [writes(QUAD, Constraint.Tied, 1), reads(QUAD), reads(QUAD, Constraint.Any)], {
 *       encoding: 'r/m,r = REX.W 2B /r',
 *       flags: Flags.Written,
 *       meaning: Meaning.Subtract,
 *     });
 *
 * What the instruction reads or writes unasked is a parameter too, which the spelling leaves out.
 */
import { Constraint, InstructionTrait, type RegisterId, Role, UNLIMITED } from '@placement/contracts';
import type { Argument } from './argument.js';
import type { Forms } from './encoding/form.js';

/** A way to name registers, such as `eax` for `rax`. */
export interface View {
  /** By register. */
  readonly names: readonly string[];
  /** How many bytes of a register or of memory are read or written. */
  readonly size: number;
}

/** What is done to the register or the memory that an argument names. An address's own registers are always read. */
export enum Access {
  None,
  Reads,
  Writes,
  /** Only for memory, and for a register that no value has. A value that changes in place is a write tied to a read. */
  Updates,
}

/** What an opcode does with one of its arguments, and what it asks of the allocator for it. */
export interface Parameter {
  readonly access: Access;
  readonly view: View;
  /** For an argument that is a value: its operand in the Problem. */
  readonly role: Role;
  readonly constraint: Constraint;
  /** As in the Problem, except that a tie names a parameter. */
  readonly detail: number;
}

function parameterMaker(access: Access, role: Role) {
  return (view: View, constraint = Constraint.Register, detail = 0): Parameter => ({
    access,
    view,
    role,
    constraint,
    detail,
  });
}

/** A parameter that the instruction reads. By default it must be in a register. */
export const reads = parameterMaker(Access.Reads, Role.Use);
/** A parameter that the instruction writes once it has read its inputs. By default it must be in a register. */
export const writes = parameterMaker(Access.Writes, Role.Def);
/** A parameter that is read and then written: memory, or a register that no value has. */
export const updates = parameterMaker(Access.Updates, Role.Use);
/** An immediate, a symbol, a label, or an address that is only computed. */
export const GIVEN: Parameter = parameterMaker(Access.None, Role.Use)({ names: [], size: 0 });

/** What an instruction does to the condition flags. */
export enum Flags {
  Kept = 0,
  Read = 1,
  Written = 2,
  Updated = 3,
}

/** What the last check and the shared passes know of an instruction. The numbers are its parameters. */
export enum Meaning {
  /** What it writes follows from what it reads, in a way that only the target knows. */
  Computes,
  /** 0 gets the bytes of 1. Either may be memory, and 1 may be an immediate. */
  Move,
  /** 0 and 1 get the two halves of the memory 2. */
  LoadPair,
  /** The two halves of the memory 0 get 1 and 2. */
  StorePair,
  /** 0 gets 1 plus 2, or 1 less 2. */
  Add,
  Subtract,
  /** 0 gets the bits that 1 and 2 share. */
  And,
  /** 0 gets 1, but with the immediate 2 in the sixteen bits that start at bit 3. */
  Insert,
  /** 0 gets the address of the memory 1. */
  Address,
  /** 0 gets zero. */
  Zero,
  /** Sets the flags by comparing 0 with 1, or with zero if there is no 1. */
  Compare,
  /** Goes to the label that is its last argument: always, or if its condition holds. */
  Jump,
  Branch,
  Call,
  /** Text of the program's own, which may do anything that it declares. No pass repeats it, or looks across it. */
  Assembly,
  /** Leaves the function, as a return or a tail call. The frame is taken down before it. */
  Exit,
  /** Defines the label 0. */
  Label,
  /** Changes nothing, and unless it has a `length` takes no room. */
  Directive,
}

/** What a row says beside its spelling and parameters. By default it computes a result and keeps the flags. */
export interface OpcodeOptions {
  /** By default the spelling's first word. */
  readonly name?: string;
  /** In the notation of the target's encoder. An empty one makes no bytes. */
  readonly encoding?: string;
  readonly meaning?: Meaning;
  readonly flags?: Flags;
  /** Of a move or a pair of loads: it fills the rest of a register with the sign, and not with zeros. */
  readonly extendsSign?: boolean;
  /** What the Problem's instruction has, beside `Commutes`. */
  readonly traits?: InstructionTrait;
  /** How many of the arguments may be memory, slots among them. */
  readonly memoryLimit?: number;
  /** The registers that it overwrites, with no parameter for them. */
  readonly clobbers?: readonly RegisterId[];
  /** Where the first two parameters that it reads may change places: the row for when they have. */
  readonly commuted?: () => Opcode;
  /** Of a branch: the row that is taken in the other case. */
  readonly opposite?: () => Opcode;
  /** The selected row whose work this one does with the same arguments, as a far branch does a near one's. */
  readonly formOf?: Opcode;
  /** How many instructions it is spelt as. By default one, and none for a label or a directive. */
  readonly length?: number;
  /** Of a move to the stack pointer: it touches each page on the way down, and the last. */
  readonly probes?: boolean;
  /** In place of the one that the spelling gives. */
  readonly template?: Template;
}

const NO_REGISTERS: readonly RegisterId[] = [];

/**
 * A row of a target's table: one instruction's parameters, effects, spelling and encoding. Selection, the last check,
 * the printer and the encoder all read it.
 */
export class Opcode {
  readonly name: string;
  readonly encoding: string | undefined;
  readonly meaning: Meaning;
  readonly flags: Flags;
  readonly extendsSign: boolean;
  readonly traits: InstructionTrait;
  readonly memoryLimit: number;
  readonly clobbers: readonly RegisterId[];
  readonly commuted: (() => Opcode) | undefined;
  readonly opposite: (() => Opcode) | undefined;
  readonly formOf: Opcode;
  readonly length: number;
  readonly probes: boolean;
  /** Made of `encoding` when the row is first encoded. */
  forms: Forms | undefined = undefined;
  private cachedTemplate: Template | undefined;

  /** In the spelling, `{1}` stands for the argument of that number. */
  constructor(
    readonly spelling: string,
    readonly parameters: readonly Parameter[],
    options: OpcodeOptions,
  ) {
    const space = spelling.indexOf(' ');
    this.name = options.name ?? (space < 0 ? spelling : spelling.slice(0, space));
    this.encoding = options.encoding;
    this.meaning = options.meaning ?? Meaning.Computes;
    this.flags = options.flags ?? Flags.Kept;
    this.extendsSign = options.extendsSign ?? false;
    this.traits = options.traits ?? InstructionTrait.None;
    this.memoryLimit = options.memoryLimit ?? UNLIMITED;
    this.clobbers = options.clobbers ?? NO_REGISTERS;
    this.commuted = options.commuted;
    this.opposite = options.opposite;
    this.formOf = options.formOf ?? this;
    this.length = options.length ?? (this.meaning === Meaning.Label || this.meaning === Meaning.Directive ? 0 : 1);
    this.probes = options.probes ?? false;
    this.cachedTemplate = options.template;
  }

  get template(): Template {
    return (this.cachedTemplate ??= templateOf(this));
  }
}

/** A spelling, cut at its holes. There is one more text than there are holes. */
export interface Template {
  readonly texts: readonly string[];
  readonly holes: readonly number[];
  /** Fills the hole of this index with an argument that is no label, where the parameter's view does not. */
  readonly fill: ((hole: number, argument: Argument) => string) | undefined;
}

function templateOf({ spelling, meaning }: Opcode): Template {
  const parts = `${meaning === Meaning.Label ? '' : '\t'}${spelling}`.split(/\{(\d)\}/);
  return {
    texts: parts.filter((_, index) => index % 2 === 0),
    holes: parts.filter((_, index) => index % 2 === 1).map(Number),
    fill: undefined,
  };
}

/** Makes a row. In the spelling, `{1}` stands for the argument of that number. */
export function opcode(spelling: string, parameters: readonly Parameter[] = [], options: OpcodeOptions = {}): Opcode {
  return new Opcode(spelling, parameters, options);
}

/** Rows that differ by a key, such as a width or a condition. Each is made at its first use, so a table costs no start-up. */
export function family<Key, Row>(make: (key: Key) => Row): (key: Key) => Row {
  const rows = new Map<Key, Row>();
  return (key) => {
    let row = rows.get(key);
    if (row === undefined) rows.set(key, (row = make(key)));
    return row;
  };
}

/** Makes a row that is for the assembler, and does nothing when the program runs. */
export function directive(spelling: string, parameters: readonly Parameter[] = []): Opcode {
  return opcode(spelling, parameters, { meaning: Meaning.Directive });
}

export const LABEL = opcode('{0}:', [GIVEN], { meaning: Meaning.Label });
/** Follows a safepoint's call. It takes any number of arguments: the slots that hold references. */
export const STACK_MAP = directive('stack_map');
/** Follows a call that may unwind. Its arguments are the label where that lands, and the number of the call's block. */
export const UNWINDS = directive('unwinds to {0}', [GIVEN, GIVEN]);
/** A place for a counter. Branches reach past the instructions that may be put there. */
export const COUNT = opcode('/* count {0} */', [GIVEN], { meaning: Meaning.Directive, length: 6 });
/** What a pass leaves in place of a line that it drops. */
export const DROPPED = directive('dropped');
