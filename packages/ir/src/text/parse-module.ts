import type { DataItem, FunctionDefinition, Hook, Module, ModuleSymbol } from '../module.js';
import type { Source } from '../source.js';
import { DEFAULT_PRIORITY, defaultAlignment, preemptibleByDefault, zeroTerminated } from '../symbols.js';
import { FunctionScope, type LocalEntry } from './function-scope.js';
import { bytesOfString, FORMAT_VERSION } from './lexicon.js';
import { acceptModuleLine } from './module-lines.js';
import { ModuleScope } from './module-scope.js';
import { parseBody, surveyBody } from './parse-body.js';
import { acceptType, parseAddress, parseConstant, parseSymbol, parseSymbolAddress } from './parse-constants.js';
import { DebugParser } from './parse-debug.js';
import { parseSignature } from './parse-signature.js';
import { parseBytes, parseTypeDefinition } from './parse-structs.js';
import { parseGroup, parseLayout, parseManner, parseThreadModel } from './properties.js';
import { checkSource } from '../validate/check-shape.js';
import { nameOf, Scanner } from './scanner.js';

type Head = Pick<ModuleSymbol, 'name' | 'linkage' | 'visibility' | 'preemptible' | 'eager' | 'position'>;

const KINDS = {
  function: 'function',
  data: 'data',
  constant: 'data',
  declare: 'declaration',
  alias: 'alias',
} as const;

/**
 * Reads `.pir` text. Bodies are read last, so that a call can follow the signature of a function further down.
 * It throws a `ModuleError` for what it can't read; `validateModule` checks what the module means.
 */
export function parseModule(source: Source): Module {
  checkSource(source);
  const scanner = new Scanner(source);
  const module: Module = { source, target: undefined, symbols: [], constructors: [], destructors: [] };
  const scope = new ModuleScope(scanner, module);
  const readBodies: (() => void)[] = [];

  scanner.skipBlankLines();
  if (scanner.accept('version')) parseVersion(scanner);
  while (!scanner.is('end')) {
    if (module.target === undefined && scanner.accept('target')) module.target = parseTargetName(scanner);
    else if (scanner.accept('type')) parseTypeDefinition(scanner);
    else if (scanner.accept('constructor')) module.constructors.push(parseHook(scope));
    else if (scanner.accept('destructor')) module.destructors.push(parseHook(scope));
    else if (scanner.accept('debug')) parseDebugLine(scope);
    else if (!acceptModuleLine(scanner, module)) scope.define(parseDefinition(scope, readBodies));
    scanner.expectLineEnd();
  }
  if (scope.debug !== undefined) module.debug = scope.debug.finish();
  for (const readBody of readBodies) readBody();
  scope.checkMentions();
  return module;
}

function parseTargetName(scanner: Scanner): string {
  if (!scanner.is('word') && !scanner.is('string')) scanner.expected("a target's name");
  return nameOf(scanner.advance());
}

function parseVersion(scanner: Scanner): void {
  const { position } = scanner;
  const version = scanner.count();
  if (version !== FORMAT_VERSION) {
    scanner.fail(`this file has format version ${version}, but this release reads version ${FORMAT_VERSION}`, position);
  }
  scanner.expectLineEnd();
}

function parseDebugLine(scope: ModuleScope): void {
  if (scope.debug === undefined) scope.debug = new DebugParser(scope.scanner);
  else scope.debug.parseTableEntry();
}

function parseHook({ scanner, mention }: ModuleScope): Hook {
  const name = parseSymbol(scanner, mention);
  if (!scanner.accept('priority')) return { function: name, priority: DEFAULT_PRIORITY, ...parseGroup(scanner) };
  if (Number(scanner.text) > DEFAULT_PRIORITY) scanner.fail(`a priority is at most ${DEFAULT_PRIORITY}`);
  return { function: name, priority: scanner.count(), ...parseGroup(scanner) };
}

function parseDefinition(scope: ModuleScope, readBodies: (() => void)[]): ModuleSymbol {
  const { scanner } = scope;
  const { position } = scanner;
  const linkage = scanner.acceptOneOf(['external', 'internal', 'private', 'weak', 'common']) ?? 'external';
  const visibility = scanner.acceptOneOf(['hidden', 'protected']) ?? 'default';
  const binding = scanner.acceptOneOf(['preemptible', 'nonpreemptible']);
  const eager = scanner.accept('eager');
  const threadLocal = scanner.accept('thread_local');
  const storage = { threadLocal, ...(threadLocal && parseThreadModel(scanner)) };
  const word = scanner.expectOneOf(
    threadLocal ? ['data', 'constant', 'declare'] : ['function', 'data', 'constant', 'declare', 'alias'],
  );
  const kind = KINDS[word];
  const preemptible = binding === undefined ? preemptibleByDefault(kind, visibility) : binding === 'preemptible';
  const head: Head = {
    name: scanner.symbolName(),
    linkage,
    visibility,
    preemptible,
    position,
    ...(eager && { eager }),
  };
  switch (kind) {
    case 'function':
      return parseFunction(scope, head, readBodies);
    case 'declaration':
      if (scanner.at('('))
        scope.prototypes.set(
          head.name,
          parseSignature(scanner, () => skipParameterName(scanner)),
        );
      return { kind, ...head, ...storage };
    case 'alias':
      scanner.expect('=');
      return { kind, ...head, target: parseSymbolAddress(scanner, scope.mention) };
    case 'data': {
      const layout = { ...parseLayout(scope), ...(scanner.accept('zero_filled') && { zeroFilled: true }) };
      const items = parseItems(scope);
      const readOnly = word === 'constant';
      return { kind, ...head, ...storage, ...layout, items, align: layout.align ?? defaultAlignment(items), readOnly };
    }
  }
}

function skipParameterName(scanner: Scanner): void {
  if (!scanner.is('local')) return;
  scanner.advance();
  scanner.expect(':');
}

function parseFunction(outer: ModuleScope, head: Head, readBodies: (() => void)[]): FunctionDefinition {
  const { scanner } = outer;
  const scope = new FunctionScope(outer);
  const entries: LocalEntry[] = [];
  const signature = parseSignature(scanner, () => {
    entries.push(scope.declare(scanner.accept('var')));
    scanner.expect(':');
  });
  entries.forEach((entry, index) => (entry.type = signature.parameters[index].type));
  outer.prototypes.set(head.name, signature);
  const definition: FunctionDefinition = {
    kind: 'function',
    ...head,
    signature,
    parameters: entries.map((entry) => entry.id),
    locals: [],
    blocks: [],
    ...parseLayout(outer),
    ...parseManner(scanner, () => parseItem(outer)),
  };
  scanner.skipBlankLines();
  const start = surveyBody(scope);
  readBodies.push(() => {
    if (definition.personality !== undefined) outer.declareCallee(definition.personality, head.position);
    scanner.seek(start);
    definition.blocks = parseBody(scope, signature);
    definition.locals = scope.locals();
    if (scope.debug !== undefined) definition.debug = scope.debug;
  });
  return definition;
}

function parseItems(scope: ModuleScope): DataItem[] {
  const { scanner } = scope;
  scanner.expect('=');
  return scanner.at('[') ? scanner.bracketed('[]', () => parseItem(scope)) : scanner.list(() => parseItem(scope));
}

function parseItem({ scanner, mention }: ModuleScope): DataItem {
  const { position } = scanner;
  if (scanner.is('string')) return { kind: 'bytes', bytes: zeroTerminated(bytesOfString(scanner.stringBody())) };
  if (scanner.accept('bytes')) return { kind: 'bytes', bytes: bytesOfString(scanner.stringBody()) };
  if (scanner.accept('zeros')) return { kind: 'zeros', size: parseBytes(scanner) };
  if (scanner.accept('distance')) {
    const type = scanner.expectOneOf(['i32', 'i64']);
    scanner.expect('from');
    const from = parseAddress(scanner, mention);
    scanner.expect('to');
    return { kind: 'distance', type, to: parseAddress(scanner, mention), from };
  }
  const constant = parseConstant(scanner, acceptType(scanner), mention);
  if (constant.kind === 'literal')
    return scanner.fail('write the type of each number in data, as in `i32 7`', position);
  if (constant.kind === 'vector')
    return scanner.fail('in data, write each lane of a vector, as in `i32 1, i32 2`', position);
  return constant.kind === 'undefined' ? scanner.fail('data cannot be undefined; use `zeros`', position) : constant;
}
