import type { AnyModule } from '@placement/ir';

/** What clang would have marked in its IR, had the input been C. */
export interface CodeChoices {
  readonly framePointer?: boolean;
  readonly noRedZone?: boolean;
  readonly noJumpTables?: boolean;
  readonly noPlt?: boolean;
  readonly shared?: boolean;
  readonly stackProtector?: boolean;
  readonly realignStack?: boolean;
  readonly markBranchTargets?: boolean;
  readonly shadowStack?: boolean;
  readonly signedReturns?: boolean;
}

/** They add to what the module asks for itself, and take nothing away. */
export function withCodeChoices<Form extends AnyModule>(module: Form, choices: CodeChoices | undefined): Form {
  if (choices === undefined) return module;
  const { framePointer, noRedZone, noJumpTables, stackProtector, realignStack, ...ofModule } = choices;
  const marks = {
    ...(framePointer && { framePointer: 'always' as const }),
    ...(noRedZone && { noRedZone }),
    ...(noJumpTables && { noJumpTables }),
    ...(stackProtector && { stackProtector }),
    ...(realignStack && { realignStack: 16 }),
    ...(choices.signedReturns && { signReturn: 'calls' as const }),
  };
  // A naked function has no frame to mark.
  const symbols = module.symbols.map((symbol) =>
    symbol.kind === 'function' && !symbol.naked ? { ...symbol, ...marks } : symbol,
  );
  return { ...module, symbols, ...Object.fromEntries(Object.entries(ofModule).filter(([, isOn]) => isOn)) };
}

/** Keeps the allocator from these registers in each function, beside those that a function reserves itself. */
export function withReserved<Form extends AnyModule>(module: Form, names: readonly string[] | undefined): Form {
  if (names === undefined) return module;
  const symbols = module.symbols.map((symbol) =>
    symbol.kind === 'function'
      ? { ...symbol, reservedRegisters: [...new Set([...(symbol.reservedRegisters ?? []), ...names])] }
      : symbol,
  );
  return { ...module, symbols };
}
