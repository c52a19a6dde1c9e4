/** The lines that speak of the whole module. */
import type { Module, StackGuard } from '../module.js';
import { quoteText } from './lexicon.js';
import type { Scanner } from './scanner.js';

const SWITCHES = [
  ['shared', 'shared'],
  ['noPlt', 'no_plt'],
  ['markBranchTargets', 'mark_branch_targets'],
  ['shadowStack', 'shadow_stack'],
  ['signedReturns', 'signed_returns'],
] as const;

export function acceptModuleLine(scanner: Scanner, module: Module): boolean {
  const field = SWITCHES.find(([, word]) => scanner.accept(word))?.[0];
  if (field !== undefined) module[field] = true;
  else if (scanner.accept('assembly')) (module.assembly ??= []).push(scanner.string());
  else if (module.stackGuard === undefined && scanner.accept('stack_guard')) module.stackGuard = parseGuard(scanner);
  else return false;
  return true;
}

function parseGuard(scanner: Scanner): StackGuard {
  const kind = scanner.acceptOneOf(['global', 'tls', 'sysreg']);
  return {
    ...(kind && { kind }),
    ...(scanner.accept('register') && { register: scanner.string() }),
    ...(scanner.accept('offset') && { offset: scanner.accept('-') ? 0 - scanner.count() : scanner.count() }),
    ...(scanner.accept('symbol') && { symbol: scanner.string() }),
  };
}

export function printModuleLines(module: Module): string[] {
  return [
    ...SWITCHES.filter(([field]) => module[field]).map(([, word]) => word),
    ...(module.stackGuard === undefined ? [] : [printGuard(module.stackGuard)]),
    ...(module.assembly ?? []).map((text) => `assembly ${quoteText(text)}`),
  ];
}

function printGuard({ kind, register, offset, symbol }: StackGuard): string {
  return [
    'stack_guard',
    kind,
    register !== undefined && `register ${quoteText(register)}`,
    offset !== undefined && `offset ${offset}`,
    symbol !== undefined && `symbol ${quoteText(symbol)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
