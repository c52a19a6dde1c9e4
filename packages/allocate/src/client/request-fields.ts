/**
 * The closed list of each object in a request. What is read for each instruction, operand or value has a test of its
 * keys here too: a `switch` compares pointers, and is several times quicker than a look-up in the list.
 */
import { ContractError, Fields } from '@placement/contracts';
import { describeKind } from '@placement/contracts/internal';
import { checkPhases, OPTION_KINDS } from '../options.js';
import { fieldMeantBy } from './misspelling.js';
import type { AllocationRequest, Block, InstructionDescription, Operand, Successor } from './request.js';
import type { ConstraintFields, InstructionSet, Membership, PartOfValue, ValueDescription } from './request.js';

/** Why a request is malformed. Whoever catches it knows the place. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

const REQUEST = new Fields<AllocationRequest<unknown, unknown>>(
  {
    machine: 'object',
    blocks: 'array',
    instructionSet: ['object', 'function'],
    name: 'string',
    stackMaps: 'boolean',
    valueRanges: 'boolean',
    annotations: 'boolean',
    ...OPTION_KINDS,
  },
  ['machine', 'allocator', 'blocks', 'instructionSet'],
);
const BLOCK = new Fields<Block<unknown, unknown>>(
  { parameters: 'array', instructions: 'array', successors: 'array', frequency: 'number' },
  ['instructions'],
);
const SUCCESSOR = new Fields<Exclude<Successor<unknown>, number>>(
  { block: 'number', arguments: 'array', unsplittable: 'boolean' },
  ['block'],
);
const OPERAND = new Fields<Operand<unknown>>({
  role: 'string',
  value: [],
  constraint: ['string', 'object'],
  group: 'object',
});
const CONSTRAINT = new Fields<ConstraintFields>({
  fixed: 'string',
  subset: 'string',
  tied: 'number',
  where: 'string',
  part: 'object',
  keepsRest: 'boolean',
  successor: 'number',
  stackArgument: 'number',
});
const PART = new Fields<PartOfValue>({ class: 'string', offset: 'number' }, ['class', 'offset']);
const MEMBERSHIP = new Fields<Membership>({ class: 'string', index: 'number' }, ['class', 'index']);
const INSTRUCTION = new Fields<InstructionDescription<unknown>>({
  operands: 'array',
  clobbers: 'array',
  call: 'boolean',
  argumentPoint: 'boolean',
  safepoint: ['boolean', 'string'],
  copy: 'boolean',
  undefined: 'boolean',
  commutes: 'boolean',
  memoryLimit: 'number',
  name: 'string',
});
const VALUE = new Fields<ValueDescription>({
  class: 'string',
  size: 'number',
  reference: 'boolean',
  rematerialisable: 'boolean',
  memoryBound: 'boolean',
  name: 'string',
});

export function checkRequest<Instruction, Value>(request: AllocationRequest<Instruction, Value>): void {
  requireFields('the request', REQUEST, request);
  if (typeof request.machine.registerNamed !== 'function') refuse('`machine` must be made by `new Machine(…)`');
  try {
    checkPhases(request);
  } catch (error) {
    throw error instanceof ContractError ? new Refusal(error.message) : error;
  }
  const { instructionSet } = request;
  if (typeof instructionSet.describe !== 'function') refuseCallback('describe');
  if (typeof instructionSet.describeValue === 'function') return;
  if (instructionSet.describeValue !== undefined) refuseCallback('describeValue');
  // Any other callback is missed where it is needed, but without this one no value would be a reference.
  for (const key in instructionSet) {
    if (key.length > 'describe'.length && fieldMeantBy(key, ['describeValue']) !== undefined) {
      refuse(`\`instructionSet\` has \`${key}\`, but no \`describeValue\``);
    }
  }
}

export function refuseCallback(name: keyof InstructionSet<unknown, unknown>): never {
  return refuse(`\`instructionSet\` needs a function \`${name}\``);
}

export function checkBlock(block: Block<unknown, unknown>, index: number): void {
  if (!isPlainBlock(block)) requireFields(`block ${index}`, BLOCK, block);
}

function isPlainBlock(block: Block<unknown, unknown>): boolean {
  if (!isObject(block) || !Array.isArray(block.instructions)) return false;
  for (const key in block) {
    if (key !== 'instructions' && key !== 'successors' && key !== 'parameters' && key !== 'frequency') return false;
  }
  const { parameters, successors, frequency } = block;
  return (
    (parameters === undefined || Array.isArray(parameters)) &&
    (successors === undefined || Array.isArray(successors)) &&
    (frequency === undefined || typeof frequency === 'number')
  );
}

export function checkSuccessor(successor: Exclude<Successor<unknown>, number>): void {
  requireFields('a successor', SUCCESSOR, successor);
}

export function checkOperand(operand: Operand<unknown>): void {
  if (!isObject(operand)) refuseKind('an operand', 'an object', operand);
  for (const key in operand) {
    if (key !== 'role' && key !== 'value' && key !== 'constraint' && key !== 'group')
      refuse(`an operand: ${OPERAND.unknownKey(key)}`);
  }
}

/** Gives whether it says more than `fixed`, `subset` and `tied` can. */
export function checkConstraint(constraint: ConstraintFields): boolean {
  if (!isObject(constraint)) refuseKind('a constraint', 'a string or an object', constraint);
  for (const key in constraint) {
    if (key === 'fixed' || key === 'tied' || key === 'subset') continue;
    requireFields('a constraint', CONSTRAINT, constraint);
    const { where, part, keepsRest, successor, stackArgument } = constraint;
    return (where ?? part ?? keepsRest ?? successor ?? stackArgument) !== undefined;
  }
  return false;
}

export function checkPart(part: PartOfValue): void {
  requireFields('`part`', PART, part);
}

export function checkMembership(membership: Membership): void {
  requireFields('`group`', MEMBERSHIP, membership);
}

export function checkInstruction(description: InstructionDescription<unknown>, instruction: unknown): void {
  if (!isDescription(description)) refuseKind('what `describe` gives', 'an object', description);
  for (const key in description) {
    switch (key) {
      case 'operands':
      case 'name':
      case 'call':
      case 'clobbers':
      case 'copy':
      case 'commutes':
      case 'memoryLimit':
      case 'argumentPoint':
      case 'safepoint':
      case 'undefined':
        break;
      default:
        INSTRUCTION_KEYS.judge(key, description, instruction);
    }
  }
}

export function checkValue(description: ValueDescription, value: unknown): void {
  if (!isDescription(description)) refuseKind('what `describeValue` gives', 'an object', description);
  for (const key in description) {
    switch (key) {
      case 'class':
      case 'name':
      case 'size':
      case 'reference':
      case 'rematerialisable':
      case 'memoryBound':
        break;
      default:
        VALUE_KEYS.judge(key, description, value);
    }
  }
}

/** A client has few keys, but nothing bounds them. */
const MOST_KEYS_REMEMBERED = 1000;

/** A description is closed, but for the keys of the client's own object: of those, only a near miss is refused. */
class ForeignKeys<Description> {
  private readonly harmless = new Set<string>();

  constructor(
    private readonly callback: string,
    private readonly fields: Fields<Description>,
  ) {}

  judge(key: string, description: Description, described: unknown): void {
    const isOwn = typeof described === 'object' && described !== null && key in described;
    if (!isOwn) refuse(`what \`${this.callback}\` gives: ${this.fields.unknownKey(key)}`);
    if (this.harmless.has(key)) return;
    const meant = fieldMeantBy(key, this.fields.keys);
    if (meant !== undefined) {
      const wayOut = `if it is a key of your own, let \`${this.callback}\` give an object without it`;
      refuse(`\`${key}\` looks like a misspelt \`${meant}\`; ${wayOut}`);
    }
    if (this.harmless.size < MOST_KEYS_REMEMBERED) this.harmless.add(key);
  }
}

const INSTRUCTION_KEYS = new ForeignKeys('describe', INSTRUCTION);
const VALUE_KEYS = new ForeignKeys('describeValue', VALUE);

/** A trait is on or off. Masked bits will do, but a string or a list would mean more than is read. */
export function isOn(field: string, flag: unknown): boolean {
  if (flag === undefined || flag === false) return false;
  if (flag === true || flag === null || typeof flag === 'number') return Boolean(flag);
  return refuseKind(`\`${field}\``, 'a boolean', flag);
}

/** A column would round or wrap it in silence. */
export function requireInteger(field: string, number: unknown): number {
  if (typeof number !== 'number') return refuseKind(`\`${field}\``, 'a number', number);
  return (number | 0) === number ? number : refuse(`\`${field}\` must be a 32-bit integer, but is ${number}`);
}

export function refuseKind(what: string, expected: string, found: unknown): never {
  return refuse(`${what} must be ${expected}, but is ${describeKind(found)}`);
}

function requireFields<Shape>(what: string, fields: Fields<Shape>, data: Shape): void {
  const fault = fields.faultOf(data);
  if (fault !== undefined) refuse(`${what}: ${fault}`);
}

function isObject(data: unknown): boolean {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}

/** A promise or a `Map` has no keys to refuse, but all that it holds would be lost. */
function isDescription(data: unknown): boolean {
  return isObject(data) && !(data instanceof Promise || data instanceof Map);
}
