import type { DataDefinition, DataItem, FunctionDefinition, Hook, Module, ModuleSymbol } from '../module.js';
import type { Signature } from '../signature.js';
import { DEFAULT_PRIORITY, defaultAlignment, preemptibleByDefault } from '../symbols.js';
import { validateShape } from '../validate/check-shape.js';
import { FORMAT_VERSION, quoteBytes, spellName } from './lexicon.js';
import { printModuleLines } from './module-lines.js';
import { BodyPrinter } from './print-body.js';
import { printConstant, printConvention, printPassed } from './print-constants.js';
import { printDebugTables } from './print-debug.js';
import { printGroup, printLayout, printManner, printThreadModel } from './properties.js';

const LONGEST_DATA_LINE = 80;

/** Writes `.pir` text, which `parseModule` reads back as the same module but for positions and the locals' order. */
export function printModule(module: Module): string {
  validateShape(module);
  const prototypes = new Map<string, Signature>();
  for (const symbol of module.symbols) if (symbol.kind === 'function') prototypes.set(symbol.name, symbol.signature);
  const parts = [
    printHeader(module),
    ...module.symbols.map((symbol) => `${printQualifiers(symbol)}${printSymbol(symbol, prototypes)}`),
    ...module.constructors.map((hook) => `constructor ${printHook(hook)}`),
    ...module.destructors.map((hook) => `destructor ${printHook(hook)}`),
    ...(module.debug === undefined ? [] : [printDebugTables(module.debug)]),
  ];
  return `${parts.join('\n\n')}\n`;
}

function printHeader(module: Module): string {
  const target = module.target === undefined ? [] : [`target ${spellName(module.target)}`];
  return [`version ${FORMAT_VERSION}`, ...target, ...printModuleLines(module)].join('\n');
}

function printHook(hook: Hook): string {
  const priority = hook.priority === DEFAULT_PRIORITY ? '' : ` priority ${hook.priority}`;
  return `@${spellName(hook.function)}${priority}${printGroup(hook.group)}`;
}

function printQualifiers(symbol: ModuleSymbol): string {
  let text = symbol.linkage === 'external' ? '' : `${symbol.linkage} `;
  if (symbol.visibility !== 'default') text += `${symbol.visibility} `;
  if (symbol.preemptible !== preemptibleByDefault(symbol.kind, symbol.visibility)) {
    text += symbol.preemptible ? 'preemptible ' : 'nonpreemptible ';
  }
  if (symbol.eager) text += 'eager ';
  if (!('threadLocal' in symbol && symbol.threadLocal)) return text;
  return `${text}thread_local ${printThreadModel(symbol)}`;
}

function printSymbol(symbol: ModuleSymbol, prototypes: ReadonlyMap<string, Signature>): string {
  const name = `@${spellName(symbol.name)}`;
  switch (symbol.kind) {
    case 'declaration':
      return `declare ${name}`;
    case 'alias':
      return `alias ${name} = ${printConstant(symbol.target, true)}`;
    case 'data':
      return `${symbol.readOnly ? 'constant' : 'data'} ${name}${printData(symbol)}`;
    case 'function':
      return `function ${name}${printFunction(symbol, prototypes)}`;
  }
}

function printData(data: DataDefinition): string {
  const { items, align, zeroFilled } = data;
  const layout =
    printLayout(data, align === defaultAlignment(items) ? undefined : align) + (zeroFilled ? ' zero_filled' : '');
  const printed = items.map(printItem);
  const line = printed.join(', ');
  if (items.length === 1 || (items.length > 1 && line.length <= LONGEST_DATA_LINE)) return `${layout} = ${line}`;
  return `${layout} = [\n${printed.map((item) => `  ${item},\n`).join('')}]`;
}

function printItem(item: DataItem): string {
  switch (item.kind) {
    case 'bytes':
      return item.bytes.at(-1) === 0 ? quoteBytes(item.bytes.subarray(0, -1)) : `bytes ${quoteBytes(item.bytes)}`;
    case 'zeros':
      return `zeros ${item.size}`;
    case 'distance':
      return `distance ${item.type} from ${printConstant(item.from, true)} to ${printConstant(item.to, true)}`;
    default:
      return printConstant(item, false);
  }
}

function printFunction(definition: FunctionDefinition, prototypes: ReadonlyMap<string, Signature>): string {
  const { signature, align } = definition;
  const printer = new BodyPrinter(definition, prototypes);
  const parameters = printer.parameters().concat(signature.variadic ? ['...'] : []);
  const results = signature.results.length === 0 ? '' : ` -> ${signature.results.map(printPassed).join(', ')}`;
  const properties = printLayout(definition, align) + printManner(definition, printItem);
  return `(${parameters.join(', ')})${results}${printConvention(signature)}${properties} {\n${printer.lines().join('\n')}\n}`;
}
