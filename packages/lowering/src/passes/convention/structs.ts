/** Rewrites each `byValue` parameter and result, in a function and in its calls, as the target's C ABI carries it. */
import { alignOf, direct, integerType, isCall, isFloat, Op, sizeOf, StepTrait } from '@placement/ir';
import type { Convention, LocalId, Passed, Signature, SsaOperand, StepId, StructType } from '@placement/ir';
import { Builder } from '../builder.js';
import type { Draft } from '../draft.js';
import { enterNormalEdge } from '../flow/own-edges.js';
import { passesStructs, type StructPassing } from './struct-passing.js';

const WORD = 8;
const RESULT_ADDRESS: Passed = { type: 'ptr', passing: { kind: 'resultAddress' } };

type Classifier = (struct: StructType, convention?: Convention) => StructPassing;

/** A struct, and how it travels as an argument. */
interface Carried {
  readonly size: number;
  readonly align: number;
  readonly how: StructPassing['kind'];
  readonly passed: readonly Passed[];
}

export function expandStructs(draft: Draft, classify: Classifier | undefined): void {
  const { ssa } = draft;
  if (!draft.contents.byValue && !passesStructs(ssa.signature)) return;
  if (classify === undefined)
    throw new RangeError('a struct that is passed by value needs the option `classifyStruct`');
  const expander = new StructExpander(draft, classify);
  expander.expandEntry();
  for (const step of ssa.allSteps()) {
    if (ssa.opOf(step) === Op.Return) expander.expandReturn(step);
    else if (isCall(ssa.opOf(step)) && passesStructs(ssa.signatureOf(step))) expander.expandCall(step);
  }
}

class StructExpander extends Builder {
  private readonly returned: Carried | undefined;
  private resultAddress: LocalId | undefined;

  constructor(
    draft: Draft,
    private readonly classify: Classifier,
  ) {
    super(draft);
    this.returned = this.carriedAs(draft.ssa.signature.results.at(0), draft.ssa.signature);
  }

  expandEntry(): void {
    const { ssa, returned } = this;
    this.writer.before(ssa.firstStep(0));
    const locals = ssa.parameters.flatMap((local, index) => {
      const struct = this.carriedAs(ssa.signature.parameters[index], ssa.signature);
      return struct?.how === 'parts' ? this.gather(struct, this.newParts(struct), local) : [local];
    });
    if (returned !== undefined && returned.how !== 'parts') this.resultAddress = ssa.addLocal('ptr');
    ssa.parameters = this.resultAddress === undefined ? locals : [this.resultAddress, ...locals];
    ssa.signature = this.expanded(ssa.signature);
  }

  expandReturn(step: StepId): void {
    const { returned, resultAddress } = this;
    if (returned === undefined) return;
    const source = this.ssa.operand(step, 0);
    this.writer.replacing(step);
    if (resultAddress !== undefined) this.copyBytes(resultAddress, source, returned.size);
    this.writer.return(resultAddress === undefined ? this.loadParts(returned, source) : []);
  }

  expandCall(call: StepId): void {
    const { ssa, writer } = this;
    const signature = ssa.signatureOf(call);
    writer.replacing(call);
    const inputs = ssa.argumentsOf(call).flatMap((operand, index) => {
      const struct = this.carriedAs(signature.parameters[index], signature);
      if (struct === undefined || struct.how === 'onStack') return [operand];
      if (struct.how === 'parts') return this.loadParts(struct, operand);
      const copy = this.roomFor(struct);
      this.copyBytes(copy, operand, struct.size);
      return [copy];
    });
    const returned = this.carriedAs(signature.results.at(0), signature);
    let results = ssa.resultsOf(call);
    if (returned !== undefined) {
      results = returned.how === 'parts' ? this.newParts(returned) : [];
      if (returned.how !== 'parts') inputs.unshift(this.roomFor(returned));
    }
    // The copies and the result lie in this frame.
    const traits = ssa.traitsOf(call) & ~StepTrait.Tail;
    writer.call(results, ssa.calleeOf(call), inputs, this.expanded(signature), traits, ssa.targetsOf(call));
    if (ssa.opOf(call) === Op.Invoke) enterNormalEdge(writer, call);
    if (returned?.how === 'parts') this.gather(returned, results, ssa.result(call));
    else if (returned !== undefined) this.copy(ssa.result(call), inputs[0]);
  }

  private expanded(signature: Signature): Signature {
    const sent = signature.parameters.flatMap((each) => this.carriedAs(each, signature)?.passed ?? [each]);
    const returned = this.carriedAs(signature.results.at(0), signature);
    if (returned === undefined) return { ...signature, parameters: sent };
    if (returned.how !== 'parts') return { ...signature, parameters: [RESULT_ADDRESS, ...sent], results: [] };
    return { ...signature, parameters: sent, results: returned.passed.map(({ type }) => direct(type)) };
  }

  private carriedAs(passed: Passed | undefined, { convention }: Signature): Carried | undefined {
    if (passed?.passing.kind !== 'byValue') return undefined;
    const { struct } = passed.passing;
    const [size, align] = [sizeOf(struct), Math.max(alignOf(struct), WORD)];
    const passing = this.classify(struct, convention);
    const carried = { size, align, how: passing.kind };
    if (passing.kind === 'parts') {
      const [first, ...rest] = passing.types;
      const head: Passed = { type: first, passing: { kind: 'group', count: passing.types.length, align } };
      return { ...carried, passed: [head, ...rest.map(direct)] };
    }
    if (passing.kind === 'byAddress') return { ...carried, passed: [direct('ptr')] };
    return { ...carried, passed: [{ type: 'ptr', passing: { kind: 'stackCopy', size, align } }] };
  }

  private newParts({ passed }: Carried): LocalId[] {
    return passed.map(({ type }) => this.ssa.addLocal(type));
  }

  /** Stores the parts in the frame, and sets `pointer` to that place. */
  private gather(struct: Carried, parts: LocalId[], pointer: LocalId): LocalId[] {
    const area = this.roomFor(struct);
    let offset = 0;
    for (const part of parts) {
      this.store(this.offset(area, offset), part, 'plain');
      offset += sizeOf(this.typeOf(part));
    }
    this.copy(pointer, area);
    return parts;
  }

  private loadParts({ size, passed }: Carried, source: SsaOperand): SsaOperand[] {
    let end = 0;
    return passed.map(({ type }) => {
      const offset = end;
      end += sizeOf(type);
      const address = this.offset(source, offset);
      return isFloat(type) || end <= size ? this.load(type, address, 'plain') : this.loadTail(address, size - offset);
    });
  }

  /** Fewer than eight bytes, without a read beyond them: the struct may end a page. */
  private loadTail(address: SsaOperand, size: number): SsaOperand {
    let word = this.ssa.integer('i64', 0);
    let offset = 0;
    for (const width of [4, 2, 1]) {
      if ((size & width) === 0) continue;
      const piece = this.load(integerType(width * 8), this.offset(address, offset), 'plain');
      word = this.binary(Op.Or, this.shift(Op.Shl, this.resize(piece, 'i64'), offset * 8), word);
      offset += width;
    }
    return word;
  }

  private roomFor({ size, align }: Carried): LocalId {
    return this.writer.reserve(Math.ceil(size / WORD) * WORD, align);
  }

  private copyBytes(to: SsaOperand, from: SsaOperand, size: number): void {
    this.writer.intrinsic('memcpy', [to, from, this.ssa.integer('i64', size)]);
  }
}
