/** The two things that a compile can make. */
import { type ElfObject, fileOf, type ObjectPart } from '@placement/elf';
import type { SsaModule } from '@placement/ir';
import type { EmitOptions, ModulePhases, Target } from '@placement/target';
import type { FunctionStatistics } from './allocate-function.js';
import type { FunctionHomes } from './homes.js';

/** What each kind of compile tells of its work. */
export interface Findings {
  readonly statistics: {
    /** Milliseconds by phase, in the order in which they first ran. */
    readonly phases: Readonly<Record<string, number>>;
    readonly functions: readonly FunctionStatistics[];
  };
  /** Present if the options ask for it. */
  readonly homes?: readonly FunctionHomes[];
}

/** What `compile` gives: the assembly, and statistics. */
export interface Compilation extends Findings {
  /** GNU assembly, position-independent. */
  readonly assembly: string;
  /** The same in pieces. To write these out takes less memory. */
  readonly chunks: readonly string[];
}

/** What `compileToObject` gives: the object, as data and as a file, and statistics. */
export interface ObjectCompilation extends Findings {
  /** Its sections, symbols and relocations. */
  readonly object: ElfObject;
  /** The ELF file. It is made when it is first read. */
  readonly bytes: Uint8Array;
}

/** `Code` is some functions' share of the `Whole`. */
export interface Output<Code, Whole> {
  readonly name: 'assembly' | 'object';
  phasesOf(target: Target, module: SsaModule, options: EmitOptions): ModulePhases<Code, Whole>;
}

export const ASSEMBLY: Output<readonly string[], string[]> = {
  name: 'assembly',
  phasesOf: (target, module, options) => target.phasesFor(module, options),
};

export const OBJECT: Output<ObjectPart, ElfObject> = {
  name: 'object',
  phasesOf: (target, module, options) => target.objectPhasesFor(module, options),
};

export function compilationOf([chunks, findings]: [string[], Findings]): Compilation {
  // Unlike `join`, this copies nothing until the text is read.
  return { assembly: chunks.reduce((text, chunk) => text + chunk), chunks, ...findings };
}

export function objectCompilationOf([object, findings]: [ElfObject, Findings]): ObjectCompilation {
  let bytes: Uint8Array | undefined;
  return {
    object,
    get bytes() {
      return (bytes ??= fileOf(object));
    },
    ...findings,
  };
}
