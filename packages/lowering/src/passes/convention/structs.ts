/** Rewrites each `byValue` parameter and result, in a function and in its calls, as the target's C ABI carries it. */
import { alignOf, bytesOf, direct, integerType, isFloat, Op, sizeOf, StepTrait } from '@placement/ir';
import type { LocalId, Passed, Signature, SsaOperand, StepId, StructType } from '@placement/ir';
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
  const { ssa } = draft;
  if (!draft.contents.byValue && !passesStructs(ssa.signature)) return;
  const expander = new StructExpander(draft, classify);
  expander.expandEntry();
  for (const step of ssa.allSteps()) {
    if (ssa.opOf(step) === Op.Return) expander.expandReturn(step);
    else if (ssa.opOf(step) === Op.Call && passesStructs(ssa.signatureOf(step))) expander.expandCall(step);
  }
}

class StructExpander extends Builder {
  private readonly returned: Carried | undefined;
  private resultAddress: LocalId | undefined;

  constructor(
    draft: Draft,
    private readonly classify: (struct: StructType) => StructPassing,
  ) {
    super(draft);
    this.returned = this.carriedAs(draft.ssa.signature.results.at(0));
  }

  expandEntry(): void {
    const { ssa, returned } = this;
    this.writer.before(ssa.firstStep(0));
    const locals = ssa.parameters.flatMap((local, index) => {
      const struct = this.carriedAs(ssa.signature.parameters[index]);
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
      const struct = this.carriedAs(signature.parameters[index]);
      if (struct === undefined || struct.how === 'onStack') return [operand];
      if (struct.how === 'parts') return this.loadParts(struct, operand);
      const copy = this.roomFor(struct);
      this.copyBytes(copy, operand, struct.size);
      return [copy];
    });
    const returned = this.carriedAs(signature.results.at(0));
    let results = ssa.resultsOf(call);
    if (returned !== undefined) {
      results = returned.how === 'parts' ? this.newParts(returned) : [];
      if (returned.how !== 'parts') inputs.unshift(this.roomFor(returned));
    }
    // The copies and the result lie in this frame.
    writer.call(results, ssa.calleeOf(call), inputs, this.expanded(signature), ssa.traitsOf(call) & ~StepTrait.Tail);
    if (returned?.how === 'parts') this.gather(returned, results, ssa.result(call));
    else if (returned !== undefined) this.copy(ssa.result(call), inputs[0]);
  }

  private expanded({ parameters, results, variadic }: Signature): Signature {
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

  private newParts({ passed }: Carried): LocalId[] {
    return passed.map(({ type }) => this.ssa.addLocal(type));
  }

  /** Stores the parts in the frame, and sets `pointer` to that place. */
  private gather(struct: Carried, parts: LocalId[], pointer: LocalId): LocalId[] {
    const area = this.roomFor(struct);
    let offset = 0;
    for (const part of parts) {
      this.store(this.offset(area, offset), part, 'plain');
      offset += bytesOf(this.typeOf(part));
    }
    this.copy(pointer, area);
    return parts;
  }

  private loadParts({ size, passed }: Carried, source: SsaOperand): SsaOperand[] {
    let end = 0;
    return passed.map(({ type }) => {
      const offset = end;
      end += bytesOf(type);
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
