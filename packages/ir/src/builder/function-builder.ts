import type { DebugScopeId } from '../debug/debug-info.js';
import { type Fields, optional } from '../fields.js';
import type { Clause, Phi } from '../instructions.js';
import type { BlockAddress, SymbolAddress } from '../operands.js';
import type { Type } from '../types.js';
import { counted } from '../wording.js';
import type { Label } from './block-writer.js';
import { InstructionBuilder } from './instruction-builder.js';
import { SourceBuilder } from './source-builder.js';
import { type Handler, passOn, writeRegion } from './unwinding.js';
import type { Input, LocalValue, Value } from './values.js';

/** What the body of a `while` is given, to leave the loop or go on with its next round. */
export interface Loop {
  break(): void;
  continue(): void;
}

/** The result of a phi, which can be used before all its inputs are given. */
export interface PhiValue extends LocalValue {
  /** Gives the value that arrives from one predecessor. */
  from(predecessor: Label, input: Input): void;
}

/** Which exceptions a landing pad takes. With `cleanup`, it runs for all others too. */
export interface PadOptions {
  /** In order. `null` takes any exception. */
  catches?: readonly (SymbolAddress | null)[];
  cleanup?: boolean;
}

const HANDLER: Fields<Handler> = { type: optional('object'), handle: ['function'] };
const PAD_OPTIONS: Fields<PadOptions> = { catches: optional('array'), cleanup: optional('boolean') };

/** Writes one function's body, in the order in which it runs: by `if` and `while`, or by labels and jumps. */
export class FunctionBuilder extends InstructionBuilder {
  /** Says which subprogram of the source this is, before the first instruction. */
  describe(subprogram: DebugScopeId): SourceBuilder {
    const { writer } = this;
    if (writer.definition.debug !== undefined) writer.fail('`describe` is called twice');
    return new SourceBuilder(writer.unit ?? writer.fail("call the module's `describe` first"), writer, subprogram);
  }

  /** Each callback writes one arm, and is called once, now. */
  if(condition: Input, whenTrue: () => void, whenFalse?: () => void): void {
    const { writer } = this;
    writer.check.callback('the first arm of `if`', whenTrue);
    if (whenFalse !== undefined) writer.check.callback('the second arm of `if`', whenFalse);
    const yes = this.label('then');
    const no = whenFalse && this.label('else');
    const end = this.label('end');
    this.branch(condition, yes, no ?? end);
    this.enter(yes);
    whenTrue();
    if (no !== undefined) {
      writer.fallTo(end);
      this.enter(no);
      whenFalse?.();
    }
    this.enter(end);
  }

  /** `condition` writes the test that runs before each round. Give `true` for a loop that only a jump leaves. */
  while(condition: true | (() => Input), body: (loop: Loop) => void): void {
    const { writer } = this;
    if (condition !== true) writer.check.callback('the test of `while`, which runs before each round', condition);
    writer.check.callback('the body of `while`', body);
    const top = this.enter(this.label('while'));
    const round = this.label('do');
    const done = this.label('done');
    if (condition === true) this.jump(round);
    else this.branch(condition(), round, done);
    this.enter(round);
    body({ break: () => this.jump(done), continue: () => this.jump(top) });
    writer.fallTo(top);
    this.enter(done);
  }

  /** An exception that leaves a call in `body` goes to the first handler that takes it, and else goes on. */
  try(body: () => void, ...handlers: Handler[]): void {
    const { writer } = this;
    writer.check.callback('the body of `try`', body);
    if (handlers.length === 0) writer.fail('`try` needs a handler');
    for (const handler of handlers) writer.check.fields('a handler', handler, HANDLER);
    const end = this.label('end');
    const region = writeRegion(
      writer,
      body,
      handlers.map(({ type }) => this.catchOf(type ?? null)),
      false,
      end,
    );
    for (const { type, handle } of handlers) {
      const [taken, other] = [this.label('catch'), this.label('other')];
      if (type === undefined) this.jump(taken);
      else this.branch(this.compare('eq', region.selector, this.intrinsic('type_id', type)[0]), taken, other);
      this.enter(taken);
      writer.check.callback('a handler', handle)(this.copy(region.exception));
      writer.fallTo(end);
      this.enter(other);
    }
    passOn(writer, region);
    this.enter(end);
  }

  /** `cleanup` runs just if an exception leaves a call in `body`. The exception then goes on. */
  withCleanup(body: () => void, cleanup: () => void): void {
    const { writer } = this;
    writer.check.callback('the body of `withCleanup`', body);
    writer.check.callback('the clean-up', cleanup);
    const end = this.label('end');
    const region = writeRegion(writer, body, [], true, end);
    // The clean-up may catch an exception of its own.
    const [exception, selector] = [this.copy(region.exception), this.copy(region.selector)];
    cleanup();
    this.assign(region.exception, exception);
    this.assign(region.selector, selector);
    passOn(writer, region);
    this.enter(end);
  }

  /** Starts a block that is the `unwind` of some calls. */
  landingPad(options: PadOptions): [exception: LocalValue, selector: LocalValue] {
    const { writer } = this;
    writer.check.fields('the options of a landing pad', options, PAD_OPTIONS);
    const clauses = writer.check.list('types', options.catches ?? []).map((type) => this.catchOf(type));
    const [exception, selector] = [writer.local('ptr'), writer.local('i32')];
    writer.append({
      kind: 'landingPad',
      results: [exception.id, selector.id],
      clauses,
      cleanup: options.cleanup ?? false,
    });
    return [exception, selector];
  }

  /** Lets the exception go on to the function's caller, past any `try` around this. */
  resume(exception: Value): void {
    this.writer.terminate({ kind: 'resume', exception: this.writer.operand(exception, 'ptr') });
  }

  /** A block to `enter` later. Its name is made unique. */
  label(name = 'block'): Label {
    return this.writer.label(name);
  }

  /** Goes on writing in that block. If the current one has not ended, it jumps there. */
  enter(label: Label): Label {
    this.writer.enter(label);
    return label;
  }

  /** The block that is being written. */
  here(): Label {
    return this.writer.here();
  }

  /** A constant that `indirectJump` can go to. */
  addressOf(label: Label): BlockAddress {
    const { name, blocks } = this.writer.definition;
    return { kind: 'blockAddress', type: 'ptr', function: name, block: blocks[this.writer.blockOf(label)].name };
  }

  /** Adds a phi to the current block. Give it an input for each predecessor with `from`. */
  phi(type: Type, name = ''): PhiValue {
    const { writer } = this;
    const value = writer.local(type, name);
    const phi: Phi = { kind: 'phi', result: value.id, blocks: [], values: [], position: writer.position };
    writer.appendPhi(phi);
    return {
      ...value,
      from(predecessor, input) {
        phi.blocks.push(writer.blockOf(predecessor));
        phi.values.push(writer.operand(input, type));
      },
    };
  }

  jump(label: Label): void {
    this.writer.terminate({ kind: 'jump', target: this.writer.blockOf(label) });
  }

  /** `probability` is how often the condition holds, from 0 to 1. */
  branch(test: Input, yes: Label, no: Label, probability?: number): void {
    const { writer } = this;
    const [condition, whenTrue, whenFalse] = [writer.operand(test, 'i1'), writer.blockOf(yes), writer.blockOf(no)];
    writer.terminate({ kind: 'branch', condition, whenTrue, whenFalse, probability });
  }

  switch(input: Value, targets: Iterable<readonly [number | bigint, Label]>, otherwise: Label): void {
    const { writer } = this;
    const { type } = writer.value(input);
    const expectPairs = (given: unknown) => writer.check.expected('[number, label] pairs as the cases', given);
    if (typeof targets !== 'object' || targets === null || !(Symbol.iterator in targets)) expectPairs(targets);
    const cases = Array.from(targets, (pair) => {
      const [key, label] = Array.isArray(pair) ? pair : expectPairs(pair);
      const constant = writer.operand(key, type);
      if (typeof constant === 'number' || constant.kind !== 'integer') return writer.fail('`switch` needs an integer');
      return { value: constant.value, target: writer.blockOf(label) };
    });
    const value = writer.operand(input);
    writer.terminate({ kind: 'switch', value, cases, otherwise: writer.blockOf(otherwise) });
  }

  /** `labels` are all that the pointer may hold. */
  indirectJump(pointer: Value, labels: readonly Label[]): void {
    const { writer } = this;
    const targets = writer.check.list('labels', labels).map((label) => writer.blockOf(label));
    writer.terminate({ kind: 'indirectJump', address: writer.operand(pointer, 'ptr'), targets });
  }

  return(...inputs: Input[]): void {
    const { writer } = this;
    const { results } = writer.definition.signature;
    if (inputs.length !== results.length) writer.fail(`\`return\` needs ${counted(results.length, 'value')}`);
    const values = inputs.map((input, index) => writer.operand(input, results[index].type));
    writer.terminate({ kind: 'return', values });
  }

  unreachable(): void {
    this.writer.terminate({ kind: 'unreachable' });
  }

  private catchOf(type: SymbolAddress | null): Clause {
    return { kind: 'catch', type: type === null ? undefined : this.writer.check.wholeSymbol(type) };
  }
}
