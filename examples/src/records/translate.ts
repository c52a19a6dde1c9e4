/** Translates the language to the portable IR in one pass, so each name is declared above its first use. */
import { integer, type Module, ModuleBuilder, offsetOf, sizeOf, type Source, struct } from '@placement/ir';
import { BodyTranslator } from './body-translator.js';
import { type Declarations, irTypeOf, type Member } from './declarations.js';
import { Tokens } from './tokens.js';

export function translate(source: Source): Module {
  const tokens = new Tokens(source);
  const module = new ModuleBuilder({ source });
  const declarations: Declarations = { module, records: new Map(), functions: new Map() };
  while (tokens.text !== '') {
    if (tokens.accept('record')) translateRecord(tokens, declarations);
    else translateFunction(tokens, declarations);
  }
  const start = declarations.functions.get('main');
  if (start?.result !== 'int' || start.parameters.length > 0) return tokens.fail('there is no `function main(): int`');
  module.function('main', { returns: 'i32' }).define((body) => {
    body.return(body.convert('trunc', body.call(start.address)[0], 'i32'));
  });
  return module.build();
}

function readType(tokens: Tokens, { records }: Declarations, own = 'int'): string {
  tokens.expect(':');
  const isKnown = tokens.text === 'int' || tokens.text === own || records.has(tokens.text);
  return isKnown ? tokens.take() : tokens.fail('expected `int` or a record');
}

function readMembers(tokens: Tokens, declarations: Declarations, own?: string): Member[] {
  const names = new Set<string>();
  return tokens.list(() => {
    if (names.has(tokens.text)) tokens.fail(`\`${tokens.text}\` stands twice`);
    names.add(tokens.text);
    return { name: tokens.name(), type: readType(tokens, declarations, own) };
  });
}

const irTypesOf = (members: Member[]) => members.map(({ name, type }) => [name, irTypeOf(type)] as const);

function translateRecord(tokens: Tokens, declarations: Declarations): void {
  const { position } = tokens;
  const name = tokens.name();
  const fields = readMembers(tokens, declarations, name);
  const layout = struct([['$header', 'ptr'], ...irTypesOf(fields)]);
  const offsets = fields.filter(({ type }) => type !== 'int').map((field) => offsetOf(layout, field.name));
  const words = [sizeOf(layout), offsets.length, ...offsets].map((word) => integer('i64', word));
  const shape = declarations.module.data(`shape.${name}`, words, { linkage: 'internal', readOnly: true, position });
  declarations.records.set(name, { fields, layout, shape });
}

function translateFunction(tokens: Tokens, declarations: Declarations): void {
  tokens.expect('function');
  const { position } = tokens;
  const name = tokens.name();
  const parameters = readMembers(tokens, declarations);
  const result = readType(tokens, declarations);
  const signature = { parameters: irTypesOf(parameters), returns: irTypeOf(result) };
  const address = declarations.module.function(`function.${name}`, { ...signature, linkage: 'internal', position });
  const declaration = { parameters, result, address };
  declarations.functions.set(name, declaration);
  address.define((body, ...values) => new BodyTranslator(tokens, declarations, declaration, body).translate(values));
}
