import type { KindList } from '@placement/contracts';
import * as z from 'zod';
import { checkFields, describeValue, type Fields, isRecord, optional } from '../fields.js';
import { type Constant, type SymbolAddress, symbolAddress } from '../operands.js';
import type { Signature } from '../signature.js';
import { isType, type Type } from '../types.js';
import { firstIssue } from '../validate/first-issue.js';
import { operand as operandSchema, signature as signatureSchema } from '../validate/schema.js';

/** With what the address of a function carries beside the constant. */
const ADDRESS: Fields<SymbolAddress & { signature: never; define: never }> = {
  kind: ['string'],
  type: ['string'],
  symbol: ['string'],
  offset: ['integer'],
  signature: optional('object'),
  define: optional('function'),
};

/**
 * Checks the arguments that the builder itself reads, for callers that have no type checker. Those that it only hands
 * on are checked with the module.
 */
export class ArgumentChecker {
  constructor(readonly fail: (reason: string) => never) {}

  expected(wanted: string, given: unknown): never {
    return this.fail(`expected ${wanted}, not ${describeValue(given)}`);
  }

  fields(subject: string, given: unknown, fields: Readonly<Record<string, KindList>>): void {
    checkFields(subject, given, fields, this.fail);
  }

  type(type: Type): Type {
    return isType(type) ? type : this.expected('a type, such as i32, i64, f64 or ptr', type);
  }

  text(role: string, text: string): string {
    return typeof text === 'string' ? text : this.expected(`a string as ${role}`, text);
  }

  list<Item>(role: string, items: readonly Item[]): Item[] {
    // A hole becomes `undefined`, which is refused in its turn.
    return Array.isArray(items) ? [...items] : this.expected(`an array of ${role}`, items);
  }

  callback<Callback>(role: string, callback: Callback): Callback {
    if (typeof callback !== 'function') this.expected(`a function that writes ${role}`, callback);
    // An async function or a generator would write its code after the builder has moved on.
    if (Symbol.toStringTag in callback) this.fail(`the function that writes ${role} cannot be async or a generator`);
    return callback;
  }

  oneOf<Name extends string>(noun: string, name: Name, names: readonly string[]): Name {
    return names.includes(name) ? name : this.expected(`${noun} (${names.join(', ')})`, name);
  }

  constant(constant: Constant): Constant {
    if (constant.kind === 'symbol') return this.address(constant);
    // A fixed address may be called too.
    const { signature, ...bare }: Constant & { signature?: Signature } = constant;
    return this.against('constant', operandSchema, signature === undefined ? constant : bare);
  }

  /** Gives the bare constant. */
  address(address: SymbolAddress): SymbolAddress {
    if (!isRecord(address)) this.expected("a symbol's address", address);
    this.fields("a symbol's address", address, ADDRESS);
    return symbolAddress(address.symbol, address.offset);
  }

  /** Gives the name of a symbol that must be meant as a whole. */
  wholeSymbol(address: SymbolAddress): string {
    const { symbol, offset } = this.address(address);
    return offset === 0 ? symbol : this.fail(`the address of @${symbol} cannot have an \`offset\` here`);
  }

  signature(signature: Signature): Signature {
    return this.against('signature', signatureSchema, signature);
  }

  private against<Given>(subject: string, schema: z.ZodType, given: Given): Given {
    if (z.validate(schema, given)) return given;
    const { path, message } = firstIssue(schema, given);
    return this.fail(`${[subject, ...path].join('.')} is malformed: ${message}`);
  }
}
