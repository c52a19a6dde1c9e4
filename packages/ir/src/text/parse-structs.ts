/** Aggregate types in `.pir`, and the queries that stand for numbers. */
import { LIMITS } from '../limits.js';
import { alignOf, array, type MemoryType, offsetOf, sizeOf } from '../structs.js';
import { isType, isVector, isWideFloat } from '../types.js';
import { nameOf, type Scanner } from './scanner.js';

const TOO_DEEP = `types nest at most ${LIMITS.nesting} deep`;

/** What follows the word `type`: `NAME = TYPE`. */
export function parseTypeDefinition(scanner: Scanner): void {
  const { text } = scanner;
  // Files of version 1 may have given the names of wide floats and vectors to types of their own.
  const isTaken = text === 'struct' || (isType(text) && !isWideFloat(text) && !isVector(text));
  if (!scanner.is('word') || isTaken) scanner.expected('a new name for the type');
  if (scanner.namedTypes.has(text)) scanner.fail(`the type ${text} is defined twice`);
  const name = scanner.advance();
  scanner.expect('=');
  scanner.namedTypes.set(name, parseMemoryType(scanner));
}

/** A scalar, a name, `struct(NAME: TYPE, ...)` or `[COUNT * TYPE]`. */
export function parseMemoryType(scanner: Scanner): MemoryType {
  const { position } = scanner;
  const type = parseNestedType(scanner, 0);
  // Through names, a few lines can describe a type of any depth, or one that doubles with each line.
  let fields = 0;
  const measure = (part: MemoryType, depth: number): void => {
    if (depth > LIMITS.nesting) scanner.fail(TOO_DEEP, position);
    if (typeof part === 'string') return;
    if (part.kind === 'array') return measure(part.element, depth + 1);
    fields += part.fields.length;
    if (fields > LIMITS.parts) scanner.fail(`a type has at most ${LIMITS.parts} fields in all`, position);
    for (const field of part.fields) measure(field.type, depth + 1);
  };
  measure(type, 0);
  return type;
}

function parseNestedType(scanner: Scanner, depth: number): MemoryType {
  if (depth > LIMITS.nesting) scanner.fail(TOO_DEEP);
  if (scanner.accept('[')) {
    const count = scanner.count();
    scanner.expect('*');
    const element = parseNestedType(scanner, depth + 1);
    scanner.expect(']');
    return array(element, count);
  }
  if (scanner.accept('struct')) return parseFields(scanner, depth);
  const { text } = scanner;
  const type = scanner.namedTypes.get(text) ?? (isType(text) ? text : scanner.expected('a type that is defined above'));
  scanner.advance();
  return type;
}

function parseFields(scanner: Scanner, depth: number): MemoryType {
  const names = new Set<string>();
  const fields = scanner.bracketed('()', () => {
    const { position } = scanner;
    const name = parseFieldName(scanner);
    if (names.has(name)) scanner.fail(`the field \`${name}\` stands twice`, position);
    names.add(name);
    scanner.expect(':');
    return { name, type: parseNestedType(scanner, depth + 1) };
  });
  return { kind: 'struct', fields };
}

function parseFieldName(scanner: Scanner): string {
  return scanner.is('word') || scanner.is('string') ? nameOf(scanner.advance()) : scanner.expected("a field's name");
}

/** The answer to `size_of(TYPE)`, `align_of(TYPE)` or `offset_of(TYPE, STEP, ...)`, if one stands here. */
export function acceptQuery(scanner: Scanner): number | undefined {
  const { position } = scanner;
  const query = scanner.acceptOneOf(['size_of', 'align_of', 'offset_of']);
  if (query === undefined) return undefined;
  scanner.expect('(');
  const type = parseMemoryType(scanner);
  if (!Number.isSafeInteger(sizeOf(type))) scanner.fail('a size must be below 2^53', position);
  const path: (string | number)[] = [];
  while (query === 'offset_of' && scanner.accept(',')) {
    path.push(scanner.is('number') ? scanner.count() : parseFieldName(scanner));
  }
  scanner.expect(')');
  if (query !== 'offset_of') return query === 'size_of' ? sizeOf(type) : alignOf(type);
  try {
    return offsetOf(type, ...path);
  } catch (error) {
    if (error instanceof RangeError) scanner.fail(error.message, position);
    throw error;
  }
}

/** A number of bytes, written out or as a query. */
export function parseBytes(scanner: Scanner): number {
  return acceptQuery(scanner) ?? scanner.count();
}
