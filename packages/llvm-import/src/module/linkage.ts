import type { Declaration, Linkage, Position, ThreadModel, Visibility } from '@placement/ir';
import { SYMBOL_PROPERTIES } from '../lists/symbol-properties.js';
import { Token, type Scanner } from '../syntax/scanner.js';

/** What the words before `global`, `alias` or a function's result say. */
export interface Binding {
  linkage: Linkage;
  visibility: Visibility;
  preemptible: boolean;
  threadLocal: boolean;
  model: ThreadModel | undefined;
  /** LLVM's own word for the linkage, or empty. */
  keyword: string;
}

const LINKAGES: ReadonlyMap<string, Linkage> = new Map([
  ...['external', 'available_externally', 'appending'].map((keyword) => [keyword, 'external'] as const),
  ...['weak', 'weak_odr', 'linkonce', 'linkonce_odr', 'extern_weak'].map((keyword) => [keyword, 'weak'] as const),
  ...(['internal', 'private', 'common'] as const).map((keyword) => [keyword, keyword] as const),
]);
const THREAD_MODELS: ReadonlyMap<string, ThreadModel> = new Map([
  ['localdynamic', { localDynamic: true }],
  ['initialexec', { initialExec: true }],
  ['localexec', { localExec: true }],
]);
/** They say what holds anyway, or what has no meaning in ELF. */
const IDLE = ['dso_preemptable', 'default', 'dllimport', 'dllexport'];

export function readBinding(scanner: Scanner): Binding {
  const keyword = LINKAGES.has(scanner.word) ? scanner.word : '';
  if (keyword !== '') scanner.advance();
  const linkage = LINKAGES.get(keyword) ?? 'external';
  let visibility: Visibility = 'default';
  let local = linkage === 'internal' || linkage === 'private';
  let threadLocal = false;
  let model = '';
  for (let word = scanner.word; ; word = scanner.word) {
    if (word === 'hidden' || word === 'protected') visibility = word;
    else if (word === 'dso_local') local = true;
    else if (word === 'thread_local') threadLocal = true;
    else if (!IDLE.includes(word)) break;
    scanner.advance();
    if (word !== 'thread_local' || !scanner.accept(Token.OpenParenthesis)) continue;
    model = scanner.word;
    SYMBOL_PROPERTIES.admit(scanner, word, model);
    scanner.advance();
    scanner.expect(Token.CloseParenthesis);
  }
  // LLVM leaves `dso_local` out where the visibility implies it, which it does not for a symbol that may be missing.
  local ||= visibility !== 'default' && keyword !== 'extern_weak';
  return { linkage, visibility, preemptible: !local, threadLocal, model: THREAD_MODELS.get(model), keyword };
}

export function declarationOf(name: string, binding: Binding, position: Position): Declaration {
  const { linkage, visibility, preemptible, threadLocal } = binding;
  return { kind: 'declaration', name, linkage, visibility, preemptible, position, threadLocal };
}
