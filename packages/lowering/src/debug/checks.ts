/** The checks of the `checked` profile. A failed one flushes the C streams, says what and where, and aborts. */
import {
  bitsOf,
  type DebugInfo,
  isVector,
  laneTypeOf,
  locationAt,
  Op,
  type Position,
  type SsaFunction,
  type SsaOperand,
  type StepId,
} from '@placement/ir';
import { stringConstant, utf8 } from '@placement/ir/internal';
import type { Draft } from '../passes/draft.js';
import { identity } from '../passes/flow/control-flow.js';
import { isDivision } from '../passes/legalise/division.js';
import { leastSigned } from '../passes/legalise/expander.js';
import { SplittingBuilder } from '../passes/splitting-builder.js';
import { PinnedBindings } from './pinned-bindings.js';

const STANDARD_ERROR = 2;

/** Has a function stop on division by zero, on division overflow and on reaching `unreachable`. */
export function addChecks(draft: Draft, info: DebugInfo | undefined): void {
  const { ssa } = draft;
  const { blockCount } = ssa;
  const pinned = new PinnedBindings(ssa);
  const checker = new Checker(draft, info);
  checker.rewrite((step) => checker.check(step));
  if (ssa.blockCount === blockCount) return;
  // The parts of a block stay together, as unoptimised code keeps the order of its blocks.
  const origins = identity(ssa.blockCount).map((block) => draft.origins.get(block) ?? block);
  const order = identity(draft.flow.blockCount).sort((one, other) => origins[one] - origins[other] || one - other);
  pinned.restore(ssa.reorderBlocks(order));
  draft.edgesChanged();
}

function describePlace(info: DebugInfo | undefined, { debug, header }: SsaFunction, position: Position): string {
  const location = debug && locationAt(debug, position);
  if (!info || location === undefined || info.locations[location].line === 0) return `in function \`${header.name}\``;
  const { file, line, column } = info.locations[location];
  return `${info.files[file]}:${line}${column === 0 ? '' : `:${column}`}`;
}

/** Each check cuts its block in two, with a block that stops the program between them. */
class Checker extends SplittingBuilder {
  constructor(
    draft: Draft,
    private readonly info: DebugInfo | undefined,
  ) {
    super(draft);
  }

  /** It replaces no step. */
  check(step: StepId): false {
    const op = this.ssa.opOf(step);
    if (op === Op.Unreachable) this.stop('reached unreachable code');
    else if (isDivision(op)) this.checkDivision(op, this.ssa.leftOf(step), this.ssa.rightOf(step));
    return false;
  }

  private checkDivision(op: Op, left: SsaOperand, right: SsaOperand): void {
    this.stopIf(this.compare('eq', right, 0n), 'division by zero');
    if (op === Op.Udiv || op === Op.Urem) return;
    const isMinusOne = this.compare('eq', right, -1n);
    if (this.ssa.numberOf(isMinusOne) === 0) return;
    const isLeast = this.compare('eq', left, leastSigned(bitsOf(laneTypeOf(this.typeOf(left)))));
    this.stopIf(this.binary(Op.And, isMinusOne, isLeast), 'division overflow');
  }

  private stopIf(holds: SsaOperand, fault: string): void {
    if (this.ssa.numberOf(holds) === 0) return;
    const { writer } = this;
    const [condition] = isVector(this.typeOf(holds)) ? writer.intrinsic('reduce_or', [holds], ['i1']) : [holds];
    const [failed, passed] = [this.newBlock(), this.newBlock()];
    writer.branch(condition, failed, passed, 0);
    writer.atEnd(failed);
    this.stop(fault);
    writer.unreachable();
    writer.atEnd(passed);
  }

  private stop(fault: string): void {
    const { ssa, messages } = this.draft;
    // A name that an assembler takes as it is needs no number from the module.
    const owner = ssa.header.name.replace(/\W/g, (character) => `.${character.charCodeAt(0)}.`);
    const name = `placement.check.${owner}.${messages.length}`;
    const text = `${describePlace(this.info, ssa, this.writer.position)}: ${fault}\n`;
    messages.push(stringConstant(name, utf8(text.replaceAll('%', '%%')), -1));
    this.callLibrary('fflush', [ssa.integer('ptr', 0)], 'i32');
    this.callLibrary('dprintf', [ssa.integer('i32', STANDARD_ERROR), ssa.symbol(name)], 'i32', true);
    this.callLibrary('abort', [], 'i32');
  }
}
