import { ObjectError } from '@placement/elf';
import { ModuleError, type Position, type Source } from '@placement/ir';

/** The module can be compiled to assembly, but only an assembler can make an object of it. */
export class NeedsAssemblerError extends ModuleError {
  constructor(
    source: Source | undefined,
    position: Position,
    readonly obstacle: string,
  ) {
    super(source, position, `${obstacle}, so its object needs an assembler`);
  }
}

/** Gives an `ObjectError` its place. Any other error stays as it is. */
export function placed(error: unknown, source: Source | undefined, position: Position): unknown {
  if (!(error instanceof ObjectError)) return error;
  return new (error.isOwnLimit ? NeedsAssemblerError : ModuleError)(source, position, error.message);
}
