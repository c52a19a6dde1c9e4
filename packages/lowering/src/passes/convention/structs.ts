/** Rewrites each `byValue` parameter and result, in a function and in its calls, as the target's C ABI carries it. */
import { alignOf, bytesOf, type Call, integer, integerType, isFloat, type LocalId, sizeOf } from '@placement/ir';
import type { Operand, Passed, Return, StructType, Type } from '@placement/ir';
import { alignUp } from '../../selection/arguments.js';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import { passesStructs, type StructPassing } from './struct-passing.js';

const WORD = 8;
const RESULT_ADDRESS: Passed = { type: 'ptr', passing: { kind: 'resultAddress' } };

/** A struct, and how it travels as an argument. */
interface Carried {
  readonly size: number;
  readonly align: number;
  readonly how: StructPassing['kind'];
  readonly passed: readonly Passed[];
}

export function expandStructs(draft: Draft, classify: (struct: StructType) => StructPassing): void {
  if (!draft.contents.byValue && !passesStructs(draft.signature)) return;
  const expander = new StructExpander(draft, classify);
  expander.expandEntry();
  const entry = expander.output;
  draft.blocks.forEach((block, id) => {
    expander.output = id === 0 ? entry : [];
    for (const instruction of block.instructions) {
      if (instruction.kind === 'call' && passesStructs(instruction.signature)) expander.expandCall(instruction);
      else expander.output.push(instruction);
    }
    if (block.terminator.kind === 'return') expander.expandReturn(block.terminator);
    block.instructions = expander.output;
  });
}

class StructExpander extends Builder {
  private readonly returned: Carried | undefined;
  private resultAddress: LocalId | undefined;

  constructor(
    draft: Draft,
    private readonly classify: (struct: StructType) => StructPassing,
  ) {
    super(draft);
    this.returned = this.carriedAs(draft.signature.results.at(0));
  }

  expandEntry(): void {
    const { draft, returned } = this;
    const { signature } = draft;
    const [first] = draft.blocks;
    this.position = (first.instructions.at(0) ?? first.terminator).position;
    const locals = draft.parameters.flatMap((local, index) => {
      const struct = this.carriedAs(signature.parameters[index]);
      return struct?.how === 'parts' ? this.gather(struct, local) : [local];
    });
    if (returned !== undefined && returned.how !== 'parts') this.resultAddress = draft.addLocal('ptr');
    draft.parameters = this.resultAddress === undefined ? locals : [this.resultAddress, ...locals];
    draft.signature = this.expanded(signature);
  }

  expandReturn(terminator: Return): void {
    const { returned, resultAddress } = this;
    if (returned === undefined) return;
    const [source] = terminator.values;
    this.position = terminator.position;
    terminator.values = resultAddress === undefined ? this.loadParts(returned, source) : [];
    if (resultAddress !== undefined) this.copyBytes(resultAddress, source, returned.size);
  }

  expandCall(call: Call): void {
    const { signature, results } = call;
    this.position = call.position;
    call.arguments = call.arguments.flatMap((operand, index) => {
      const struct = this.carriedAs(signature.parameters[index]);
      if (struct === undefined || struct.how === 'onStack') return [operand];
      if (struct.how === 'parts') return this.loadParts(struct, operand);
      const copy = this.reserve(struct);
      this.copyBytes(copy, operand, struct.size);
      return [copy];
    });
    call.signature = this.expanded(signature);
    // The copies and the result lie in this frame.
    call.tail = false;
    const returned = this.carriedAs(signature.results.at(0));
    if (returned === undefined || returned.how === 'parts') {
      this.output.push(call);
      if (returned !== undefined) call.results = this.gather(returned, results[0]);
      return;
    }
    const area = this.reserve(returned);
    call.arguments.unshift(area);
    call.results = [];
    this.output.push(call);
    this.copy(results[0], area);
  }

  private expanded({ parameters, results, variadic }: Draft['signature']): Draft['signature'] {
    const sent = parameters.flatMap((parameter) => this.carriedAs(parameter)?.passed ?? [parameter]);
    const returned = this.carriedAs(results.at(0));
    if (returned === undefined) return { parameters: sent, results, variadic };
    if (returned.how !== 'parts') return { parameters: [RESULT_ADDRESS, ...sent], results: [], variadic };
    return { parameters: sent, results: returned.passed.map(({ type }) => direct(type)), variadic };
  }

  private carriedAs(passed: Passed | undefined): Carried | undefined {
    if (passed?.passing.kind !== 'byValue') return undefined;
    const { struct } = passed.passing;
    const [size, align] = [sizeOf(struct), Math.max(alignOf(struct), WORD)];
    const passing = this.classify(struct);
    const carried = { size, align, how: passing.kind };
    if (passing.kind === 'parts') {
      const [first, ...rest] = passing.types;
      const head: Passed = { type: first, passing: { kind: 'group', count: passing.types.length, align } };
      return { ...carried, passed: [head, ...rest.map(direct)] };
    }
    if (passing.kind === 'byAddress') return { ...carried, passed: [direct('ptr')] };
    return { ...carried, passed: [{ type: 'ptr', passing: { kind: 'stackCopy', size, align } }] };
  }

  /** Gives a local for each part, stores those in the frame, and sets `pointer` to that place. */
  private gather(struct: Carried, pointer: LocalId): LocalId[] {
    const area = this.reserve(struct);
    const parts = struct.passed.map(({ type }) => this.draft.addLocal(type));
    let offset = 0;
    for (const part of parts) {
      this.store(this.offset(area, offset), part, 'plain');
      offset += bytesOf(this.typeOf(part));
    }
    this.copy(pointer, area);
    return parts;
  }

  private loadParts({ size, passed }: Carried, source: Operand): Operand[] {
    let end = 0;
    return passed.map(({ type }) => {
      const offset = end;
      end += bytesOf(type);
      const address = this.offset(source, offset);
      return isFloat(type) || end <= size ? this.load(type, address, 'plain') : this.loadTail(address, size - offset);
    });
  }

  /** Fewer than eight bytes, without a read beyond them: the struct may end a page. */
  private loadTail(address: Operand, size: number): Operand {
    let word: Operand = integer('i64', 0);
    let offset = 0;
    for (const width of [4, 2, 1]) {
      if ((size & width) === 0) continue;
      const piece = this.load(integerType(width * 8), this.offset(address, offset), 'plain');
      word = this.binary('or', this.shift('shl', this.resize(piece, 'i64'), offset * 8), word);
      offset += width;
    }
    return word;
  }

  private reserve({ size, align }: Carried): LocalId {
    const result = this.draft.addLocal('ptr');
    this.output.push({ kind: 'reserve', result, size: alignUp(size, WORD), align, position: this.position });
    this.draft.contents.reserves++;
    return result;
  }

  private copyBytes(to: Operand, from: Operand, size: number): void {
    this.nativeIntrinsic('memcpy', [to, from, integer('i64', size)], []);
  }
}

function direct(type: Type): Passed {
  return { type, passing: { kind: 'direct' } };
}
