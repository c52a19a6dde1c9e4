import type { DebugInfo, FunctionDebugInfo } from './debug/debug-info.js';
import type { Instruction, Phi, Terminator } from './instructions.js';
import type { BlockAddress, FloatConstant, IntegerConstant, LocalId, Operand, SymbolAddress } from './operands.js';
import type { Signature } from './signature.js';
import type { Position, Source } from './source.js';
import type { Type } from './types.js';

/** A function's parameter, or the result of instructions. Operands name it by its index. */
export interface Local {
  /** Unique in its function, or empty. */
  readonly name: string;
  readonly type: Type;
  /** A mutable local may be any number of instructions' result. Another has one def, which dominates its uses. */
  readonly mutable: boolean;
}

/** Instructions that run from first to last, and one way out. */
export interface Block {
  /** Unique in its function, or empty. */
  name: string;
  phis: Phi[];
  instructions: Instruction[];
  terminator: Terminator;
}

/** `private` symbols stay out of the object's symbol table. The linker merges `weak` and `common` ones by name. */
export type Linkage = 'external' | 'internal' | 'private' | 'weak' | 'common';
/** Whether other shared objects see a symbol (all but `hidden`), and may replace it (`default` alone). */
export type Visibility = 'default' | 'hidden' | 'protected';

/** What each symbol of a module has: its name, and how the linker and the loader treat it. */
export interface SymbolBase {
  name: string;
  linkage: Linkage;
  visibility: Visibility;
  /** It may resolve to another shared object, so code reaches it through the GOT or the PLT. */
  preemptible: boolean;
  /** Calls of it skip the PLT, as all do under the module's `noPlt`. */
  eager?: boolean;
  position: Position;
}

/** Definitions that the linker keeps or drops together. */
export interface SectionGroup {
  readonly name: string;
  /** Of all the objects that have a group of this name, the linker takes it from the first alone. */
  readonly comdat: boolean;
}

/** What functions and data share: where the linker puts them, and when it may drop them. */
export interface DefinitionBase extends SymbolBase {
  section: string | undefined;
  group?: SectionGroup;
  /** The linker keeps it under `--gc-sections`, though nothing refers to it. */
  retained?: boolean;
  /** The linker keeps it if it keeps this other definition, and lays such sections out in the order of theirs. */
  associated?: string;
}

/** All of a function but its body. */
export interface FunctionHeader extends DefinitionBase {
  kind: 'function';
  signature: Signature;
  align: number | undefined;
  /** The register holds nothing else, and the function joins the chain of frames: always, or if it makes calls. */
  framePointer?: 'always' | 'calls';
  /** It changes nothing: each function touches each page of the stack that it takes. */
  probeStack?: boolean;
  /** It keeps nothing below the stack pointer. */
  noRedZone?: boolean;
  noJumpTables?: boolean;
  /** It has no prologue or frame under any profile. Its body is assembly with constant operands, which also leaves it. */
  naked?: boolean;
  /** The routine that the unwinder asks about its landing pads. A function that has one needs this. */
  personality?: string;
  /** Registers, by name, that hold no value of its own and that it neither saves nor restores. */
  reservedRegisters?: string[];
  /** It takes the stack pointer to be aligned to 8 at most, and aligns it to this power of two, or as calls need. */
  realignStack?: number;
  /** It keeps a canary above its frame's objects, and calls `__stack_chk_fail` if that has changed when it leaves. */
  stackProtector?: boolean;
  /** Each place that an indirect jump or call may reach starts with a mark, as it does if the module says so. */
  markBranchTargets?: boolean;
  /** But for its entry, which only `untracked` and direct calls reach. */
  unmarkedEntry?: boolean;
  /** It signs its return address and checks it before it leaves: always, or if it saves that address. */
  signReturn?: 'always' | 'calls';
  /** It signs with the processor's second key. */
  secondKey?: boolean;
  /** What its processor has beyond the target's plainest, in the target's own words. */
  features?: string[];
  /** Data that ends at the function's address. */
  prefix?: DataItem[];
  /** Bytes that start at the function's address, and so are run first. */
  prologue?: DataItem[];
}

/** A function with its body. */
export interface FunctionDefinition extends FunctionHeader {
  parameters: LocalId[];
  locals: Local[];
  /** The first is the entry, and nothing jumps to it. */
  blocks: Block[];
  /** Its ids point into the module's `debug`. */
  debug?: FunctionDebugInfo;
}

/** A piece of a data definition's first contents. */
export type DataItem =
  | IntegerConstant
  | FloatConstant
  | SymbolAddress
  | BlockAddress
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array }
  | { readonly kind: 'zeros'; readonly size: number }
  /** The distance from one address to another, as in a relative table. */
  | {
      readonly kind: 'distance';
      readonly type: 'i32' | 'i64';
      readonly to: SymbolAddress | BlockAddress;
      readonly from: SymbolAddress | BlockAddress;
    };

/** How code finds thread-local data. With none of these, of which at most one is set, it takes the general way. */
export interface ThreadModel {
  /** It is in the same shared object or program as the code. */
  localDynamic?: boolean;
  /** It lies at a fixed distance from the thread pointer, so no call is needed to find it. */
  initialExec?: boolean;
  /** It is in the program itself, so the linker knows that distance. */
  localExec?: boolean;
}

/** A global variable or constant, with its first contents. */
export interface DataDefinition extends DefinitionBase, ThreadModel {
  kind: 'data';
  /** Laid end to end, with no padding. */
  items: DataItem[];
  align: number;
  readOnly: boolean;
  threadLocal: boolean;
  /** For zeros in a named section: it takes no room in the file, if all its data says so. */
  zeroFilled?: boolean;
}

/** A symbol that is defined elsewhere. Its linkage is `external`, or `weak` if it may be missing. */
export interface Declaration extends SymbolBase, ThreadModel {
  kind: 'declaration';
  threadLocal: boolean;
}

/** Another name for an address within a definition of this module. */
export interface Alias extends SymbolBase {
  kind: 'alias';
  target: SymbolAddress;
}

/** Anything that has a name in a module. */
export type ModuleSymbol = FunctionDefinition | DataDefinition | Declaration | Alias;

/** A function that runs before or after `main`. Priorities are C's: 65535 is the default. */
export interface Hook {
  function: string;
  priority: number;
  /** It runs only if the linker keeps this object's copy of the group. */
  group?: SectionGroup;
}

/** The name of an instruction set and its ABI, such as `x86_64`. Whoever writes a target chooses it. */
export type TargetName = string;

/** Where the value of each canary is. What is left out is as the target's C library has it. */
export interface StackGuard {
  /** In a variable, at an offset from a segment register, or at one from what a system register holds. */
  readonly kind?: 'global' | 'tls' | 'sysreg';
  readonly register?: string;
  readonly offset?: number;
  readonly symbol?: string;
}

/**
 * A whole program, or one object's share of it, as plain data. `ModuleBuilder`, `parseModule` and `importLlvm` make
 * one, and `compile` takes it.
 */
export interface Module {
  /** The text that positions point into. Without it, errors give no line. */
  source: Source | undefined;
  /** Set where the module has already taken on one target's ABI, as clang's output has. */
  target: TargetName | undefined;
  /** It may become part of a shared object, where the address of each exported symbol is the loader's to give. */
  shared?: boolean;
  /** Calls of preemptible functions go through the GOT, and so are bound when the program is loaded. */
  noPlt?: boolean;
  /** Texts that go to the assembler as they are, before all else. They may name the module's symbols. */
  assembly?: string[];
  stackGuard?: StackGuard;
  /** Each function has `markBranchTargets`, and the object tells the linker so (IBT, BTI). */
  markBranchTargets?: boolean;
  /** The object tells the linker that it can run with a shadow stack (SHSTK, GCS). */
  shadowStack?: boolean;
  /** The object tells the linker that its functions have `signReturn` (PAC). */
  signedReturns?: boolean;
  symbols: ModuleSymbol[];
  /** They run before `main`. */
  constructors: Hook[];
  /** They run when the program exits. */
  destructors: Hook[];
  debug?: DebugInfo;
}

export function typeOf(definition: FunctionDefinition, operand: Operand): Type {
  return typeof operand === 'number' ? definition.locals[operand].type : operand.type;
}
