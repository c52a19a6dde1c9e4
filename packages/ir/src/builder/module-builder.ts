import { emptyDebugInfo, type UnitDescription } from '../debug/empty-debug-info.js';
import { ModuleError, refuse } from '../errors.js';
import { checkFields, type Fields, isRecord, optional } from '../fields.js';
import type { DataItem, FunctionDefinition, Module, ModuleSymbol, SectionGroup } from '../module.js';
import { type SymbolAddress, symbolAddress } from '../operands.js';
import type { Signature } from '../signature.js';
import {
  dataDefinition,
  declaration,
  DEFAULT_PRIORITY,
  preemptibleByDefault,
  StringPool,
  zeroTerminated,
} from '../symbols.js';
import { utf8 } from '../text/lexicon.js';
import { checkSource } from '../validate/check-shape.js';
import { validateModule } from '../validate/validate-module.js';
import { ArgumentChecker } from './argument-checker.js';
import { BlockWriter } from './block-writer.js';
import { DebugBuilder, DescribedUnit } from './debug-builder.js';
import { FunctionBuilder } from './function-builder.js';
import type {
  DataOptions,
  DeclarationOptions,
  FunctionOptions,
  Items,
  ModuleOptions,
  SymbolOptions,
} from './options.js';
import { type LocalValue, SIGNATURE_FIELDS, signatureOf } from './values.js';

const FLAG = optional('boolean');
const MODULE: Fields<ModuleOptions> = {
  source: optional('object'),
  target: optional('string'),
  shared: FLAG,
  noPlt: FLAG,
  assembly: optional('array'),
  stackGuard: optional('object'),
  markBranchTargets: FLAG,
  shadowStack: FLAG,
  signedReturns: FLAG,
};
const UNIT: Fields<UnitDescription> = {
  file: ['string'],
  language: optional('string'),
  producer: optional('string'),
  directory: optional('string'),
};
const SYMBOL: Fields<SymbolOptions> = {
  linkage: optional('string'),
  visibility: optional('string'),
  preemptible: FLAG,
  eager: FLAG,
  position: optional('integer'),
};
const PLACED = {
  ...SYMBOL,
  section: optional('string'),
  align: optional('integer'),
  group: optional('object'),
  retained: FLAG,
  associated: optional('string'),
};
const STORAGE = { threadLocal: FLAG, localDynamic: FLAG, initialExec: FLAG, localExec: FLAG };
const FUNCTION: Fields<FunctionOptions> = {
  ...SIGNATURE_FIELDS,
  ...PLACED,
  framePointer: optional('string'),
  probeStack: FLAG,
  noRedZone: FLAG,
  noJumpTables: FLAG,
  naked: FLAG,
  features: optional('array'),
  reservedRegisters: optional('array'),
  realignStack: optional('integer'),
  personality: optional('object'),
  stackProtector: FLAG,
  markBranchTargets: FLAG,
  unmarkedEntry: FLAG,
  signReturn: optional('string'),
  secondKey: FLAG,
  prefix: optional('array'),
  prologue: optional('array'),
};
const DECLARATION: Fields<DeclarationOptions> = { ...SIGNATURE_FIELDS, ...SYMBOL, ...STORAGE };
const DATA: Fields<DataOptions> = { ...PLACED, ...STORAGE, readOnly: FLAG, zeroFilled: FLAG };
const KEPT_BY_DECLARATIONS = [
  ...(['linkage', 'visibility', 'preemptible', 'eager'] as const),
  ...(['threadLocal', 'localDynamic', 'initialExec', 'localExec'] as const),
];

const UNPLACED = new ArgumentChecker(refuse);

/** A function's address, which `call` takes. */
export interface FunctionAddress extends SymbolAddress {
  readonly signature: Signature;
}

/** A function of the module that can be called already, and still needs its body. */
export interface UnwrittenFunction extends FunctionAddress {
  /** Writes the body, once. `write` is given the parameters in order. */
  define(write: (body: FunctionBuilder, ...parameters: LocalValue[]) => void): FunctionAddress;
}

/** Builds a module. A function may be called as soon as it is made, and defined later, so recursion needs no more. */
export class ModuleBuilder {
  private readonly module: Module;
  private readonly symbols = new Map<string, ModuleSymbol>();
  private readonly strings = new StringPool((name) => this.symbols.has(name));
  private readonly texts = new Map<string, string>();
  private unit: DescribedUnit | undefined;

  /** With a `source`, positions are offsets into its text, and errors give their line and column. */
  constructor(options: ModuleOptions = {}) {
    checkFields('the options of a module', options, MODULE, refuse);
    const { source, target, ...choices } = options;
    if (source !== undefined) checkSource(source);
    this.module = { source, target, ...given(choices), symbols: [], constructors: [], destructors: [] };
  }

  /** Starts the module's debug information, once, before any body that has some is written. */
  describe(unit: UnitDescription): DebugBuilder {
    if (this.unit !== undefined) refuse('the module is described twice');
    checkFields('the description of a module', unit, UNIT, refuse);
    this.module.debug = emptyDebugInfo(unit);
    this.unit = new DescribedUnit(this.module.debug, this.module.source);
    return new DebugBuilder(this.module.debug);
  }

  /** Adds a function to the module. Its `define` writes the body, now or later. */
  function(name: string, description: FunctionOptions = {}): UnwrittenFunction {
    const check = this.checkerFor(name, description, FUNCTION);
    const { linkage = 'external', visibility = 'default', preemptible = false, position = -1 } = description;
    const { section, align } = description;
    const { signature, names } = signatureOf(description, check);
    const head = { name, linkage, visibility, preemptible, position };
    const body = { parameters: [], locals: [], blocks: [] };
    const definition: FunctionDefinition = {
      ...given(description),
      kind: 'function',
      ...head,
      signature,
      ...body,
      section,
      align,
    };
    for (const key of ['prefix', 'prologue'] as const) {
      if (description[key] !== undefined) definition[key] = dataItemsOf(description[key], check);
    }
    if (description.personality !== undefined) definition.personality = check.wholeSymbol(description.personality);
    const address = { ...this.add(definition), signature };
    const define: UnwrittenFunction['define'] = (write) => {
      if (definition.blocks.length > 0) this.fail(definition, 'is defined twice');
      check.callback('the body', write);
      const writer = new BlockWriter(definition, this.module.source, this.unit, this.texts);
      const parameters = signature.parameters.map(({ type }, index) => writer.local(type, names[index]));
      definition.parameters = parameters.map((parameter) => parameter.id);
      write(new FunctionBuilder(writer), ...parameters);
      writer.finish();
      return address;
    };
    return { ...address, define };
  }

  /** A function or data that is defined elsewhere. It may be declared again, with any signature. */
  declare(name: string, description: DeclarationOptions = {}): FunctionAddress {
    const check = this.checkerFor(name, description, DECLARATION);
    const { signature } = signatureOf(description, check);
    const earlier = this.symbols.get(name);
    if (earlier?.kind === 'declaration') {
      for (const key of KEPT_BY_DECLARATIONS) {
        const was = earlier[key] ?? false;
        if ((description[key] ?? was) === was) continue;
        check.fail(`\`${key}\` is ${description[key]}, but an earlier declaration made it ${was}`);
      }
    } else {
      const { visibility = 'default' } = description;
      const { preemptible = preemptibleByDefault('declaration', visibility) } = description;
      this.add({ ...declaration(name, -1), ...given(description), preemptible });
    }
    return { ...symbolAddress(name), signature };
  }

  /** Items lie end to end. A string is its UTF-8 and a zero. */
  data(name: string, items: Items, options: DataOptions = {}): SymbolAddress {
    const check = this.checkerFor(name, options, DATA);
    return this.add({ ...dataDefinition(name, dataItemsOf(items, check), -1), ...given(options) });
  }

  /** Another name for an address in this module. An alias of a function can be called as it is. */
  alias<Target extends SymbolAddress>(name: string, target: Target, options: SymbolOptions = {}): Target {
    const address = this.checkerFor(name, options, SYMBOL).address(target);
    const { linkage = 'external', visibility = 'default', preemptible = false, position = -1 } = options;
    const head = { name, linkage, visibility, preemptible, position };
    return { ...target, ...this.add({ ...given(options), kind: 'alias', ...head, target: address }) };
  }

  /** The address of a private constant that holds the text, in UTF-8, and a zero. */
  string(text: string): SymbolAddress {
    const symbol = this.strings.intern(utf8(UNPLACED.text('the text', text)), -1, (data) => this.add(data));
    this.texts.set(symbol, text);
    return symbolAddress(symbol);
  }

  /** Has the function run when the program starts. A lower priority runs earlier. */
  beforeMain(hook: SymbolAddress, priority = DEFAULT_PRIORITY, group?: SectionGroup): void {
    this.module.constructors.push({ function: UNPLACED.wholeSymbol(hook), priority, ...given({ group }) });
  }

  /** Has the function run when the program exits. A lower priority runs later. */
  afterMain(hook: SymbolAddress, priority = DEFAULT_PRIORITY, group?: SectionGroup): void {
    this.module.destructors.push({ function: UNPLACED.wholeSymbol(hook), priority, ...given({ group }) });
  }

  /** Gives the module, validated. */
  build(): Module {
    for (const symbol of this.module.symbols) {
      if (symbol.kind === 'function' && symbol.blocks.length === 0) this.fail(symbol, 'has no body; call its `define`');
    }
    validateModule(this.module);
    return this.module;
  }

  /** Checks a symbol's name and options, and gives what checks its other arguments. */
  private checkerFor(name: string, options: { position?: number }, fields: Fields<SymbolOptions>): ArgumentChecker {
    UNPLACED.text("a symbol's name", name);
    const position = isRecord(options) && Number.isSafeInteger(options.position) ? Number(options.position) : -1;
    const check = new ArgumentChecker((reason) => {
      throw new ModuleError(this.module.source, position, `in @${name}, ${reason}`);
    });
    check.fields('the options', options, fields);
    return check;
  }

  private add(symbol: ModuleSymbol): SymbolAddress {
    if (this.symbols.has(symbol.name)) this.fail(symbol, 'is defined twice');
    this.symbols.set(symbol.name, symbol);
    this.module.symbols.push(symbol);
    return symbolAddress(symbol.name);
  }

  private fail(symbol: ModuleSymbol, reason: string): never {
    throw new ModuleError(this.module.source, symbol.position, `@${symbol.name} ${reason}`);
  }
}

/** The options that go into the module as they are, to be checked with it. */
function given(options: object): object {
  const isKept = ([key, value]: [string, unknown]) => value !== undefined && !Object.hasOwn(SIGNATURE_FIELDS, key);
  return Object.fromEntries(Object.entries(options).filter(isKept));
}

function dataItemsOf(items: Items, check: ArgumentChecker): DataItem[] {
  return check.list('items', items).map((item) => dataItemOf(item, check));
}

function dataItemOf(item: DataItem | string, check: ArgumentChecker): DataItem {
  if (typeof item === 'string') return { kind: 'bytes', bytes: zeroTerminated(utf8(item)) };
  if (!isRecord(item)) check.expected('a string, or an item that has a type, such as `integer(type, n)`', item);
  if (item.kind !== 'distance') return item.kind === 'symbol' ? check.address(item) : item;
  const bare = (end: typeof item.to) => (isRecord(end) && end.kind === 'symbol' ? check.address(end) : end);
  return { ...item, to: bare(item.to), from: bare(item.from) };
}
