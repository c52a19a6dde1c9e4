import type { Module, SsaModule } from '@placement/ir';

/** What clang would have marked in its IR, had the input been C. */
export interface CodeChoices {
  readonly framePointer?: boolean;
  readonly probeStack?: boolean;
  readonly noRedZone?: boolean;
  readonly noJumpTables?: boolean;
  readonly noPlt?: boolean;
  readonly shared?: boolean;
}

/** They add to what the module asks for itself, and take nothing away. */
export function withCodeChoices<Form extends Module | SsaModule>(module: Form, choices: CodeChoices | undefined): Form {
  if (choices === undefined) return module;
  const { framePointer, probeStack, noRedZone, noJumpTables, noPlt, shared } = choices;
  const marks = {
    ...(framePointer && { framePointer: 'always' as const }),
    ...(probeStack && { probeStack }),
    ...(noRedZone && { noRedZone }),
    ...(noJumpTables && { noJumpTables }),
  };
  const symbols = module.symbols.map((symbol) => (symbol.kind === 'function' ? { ...symbol, ...marks } : symbol));
  return { ...module, symbols, ...(noPlt && { noPlt }), ...(shared && { shared }) };
}
