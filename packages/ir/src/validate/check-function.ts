import { newIntegers, NONE } from '@placement/contracts';
import type { BlockId } from '../operands.js';
import { isTerminator, Op } from '../ssa/ops.js';
import type { SsaFunction } from '../ssa/ssa-function.js';
import type { StepId } from '../ssa/step-table.js';
import { spellName } from '../text/lexicon.js';
import { checkDefinedness } from './check-definedness.js';
import { checkUnwindEdges } from './check-exceptions.js';
import { checkSafepoints } from './check-safepoints.js';
import { checkCount, checkSignature, checkStep } from './check-types.js';
import { FunctionChecker } from './function-checker.js';
import type { SymbolTable } from './symbol-table.js';

export function checkFunction(ssa: SsaFunction, symbols: SymbolTable): void {
  const checker = new FunctionChecker(ssa, symbols);
  checkNames(checker, ssa.localNames, 'locals');
  checkNames(checker, ssa.blockNames, 'blocks');
  checkParameters(checker);
  checkEdges(checker);
  if (ssa.countMade(Op.Invoke) + ssa.countMade(Op.LandingPad) > 0) checkUnwindEdges(checker);
  for (let block = 0; block < ssa.blockCount; block++) checkBlock(checker, block);
  if (ssa.countMade(Op.Phi) > 0) new PhiChecker(checker).checkAll();
  if (checker.openUses.length > 0) checkDefinedness(checker);
  if (ssa.hasLocalOfType('ref')) checkSafepoints(checker);
}

function checkNames(checker: FunctionChecker, names: readonly string[], noun: string): void {
  if (namesRise(names)) return;
  const seen = new Set<string>();
  for (const name of names) {
    if (name === '') continue;
    if (seen.has(name)) checker.fail(`two ${noun} have the name ${spellName(name)}`);
    seen.add(name);
  }
}

/** Names that count upwards, as clang's do, cannot repeat. This is far cheaper to see than it is to fill a set. */
function namesRise(names: readonly string[]): boolean {
  let previous = '';
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    if (name.length === 0) continue;
    if (name.length < previous.length || (name.length === previous.length && name <= previous)) return false;
    previous = name;
  }
  return true;
}

function checkParameters(checker: FunctionChecker): void {
  const { parameters, signature } = checker.ssa;
  checkSignature(checker, signature);
  checkCount(checker, parameters.length, signature.parameters.length, 'parameter');
  for (let index = 0; index < parameters.length; index++) {
    if (checker.definingBlock[parameters[index]] === 0) checker.fail('one local stands for two parameters');
    checker.defineAs(parameters[index], signature.parameters[index].type);
  }
}

function checkEdges(checker: FunctionChecker): void {
  const { ssa } = checker;
  const { blockCount } = ssa;
  if (blockCount === 0) checker.fail('a function needs a block');
  for (let block = 0; block < blockCount; block++) {
    const step = ssa.terminatorOf(block);
    if (step === NONE || !isTerminator(ssa.opOf(step))) {
      checker.fail(`${checker.spellBlock(block)} needs a terminator`, step);
    }
    for (let index = 0, count = ssa.targetCount(step); index < count; index++) {
      const target = ssa.target(step, index);
      if (target >= blockCount) checker.fail(`there is no block ${target}`, step);
      if (target === 0) checker.fail('nothing may jump to the first block; put another before it', step);
    }
  }
}

function checkBlock(checker: FunctionChecker, block: BlockId): void {
  const { ssa } = checker;
  checker.block = block;
  let step = ssa.firstStep(block);
  for (; ssa.opOf(step) === Op.Phi; step = ssa.next(step)) {
    const result = ssa.result((checker.step = step));
    checker.define(result);
    if (block === 0) checker.fail('the first block can have no phi');
    if (ssa.isMutable(result)) checker.fail(`${checker.spell(result)} is mutable, so it needs no phi`);
  }
  for (; step !== NONE; step = ssa.next(step)) checkStep(checker, (checker.step = step));
}

/** Matches each phi with its block's predecessors, and notes the uses that it makes at their ends. */
class PhiChecker {
  /** Both are by predecessor. */
  private readonly latestSuccessor: Int32Array;
  private readonly latestPhi: Int32Array;

  constructor(private readonly checker: FunctionChecker) {
    this.latestSuccessor = newIntegers(checker.ssa.blockCount);
    this.latestPhi = newIntegers(checker.ssa.blockCount).fill(NONE);
  }

  checkAll(): void {
    const { ssa, flow } = this.checker;
    const { starts, ends } = flow.predecessors;
    for (let block = 1; block < ssa.blockCount; block++) {
      if (!ssa.hasPhis(block)) continue;
      let predecessorCount = 0;
      for (let edge = starts[block]; edge < starts[block + 1]; edge++) {
        if (this.latestSuccessor[ends[edge]] !== block) predecessorCount++;
        this.latestSuccessor[ends[edge]] = block;
      }
      for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
        this.checkInputs(phi, block);
        if (ssa.targetCount(phi) !== predecessorCount) this.refuseMissing(phi, ends.subarray(starts[block]));
      }
    }
  }

  private checkInputs(phi: StepId, block: BlockId): void {
    const { checker, latestSuccessor, latestPhi } = this;
    const { ssa } = checker;
    checker.step = phi;
    const count = ssa.targetCount(phi);
    if (ssa.operandCount(phi) !== count) checker.fail('a phi needs one value for each of its blocks');
    const type = ssa.typeOf(ssa.result(phi));
    for (let index = 0; index < count; index++) {
      const from = ssa.target(phi, index);
      const value = ssa.operand(phi, index);
      if (latestSuccessor[from] !== block) checker.fail(`${checker.spellBlock(from)} does not lead to this phi`);
      if (latestPhi[from] === phi) checker.fail(`this phi has two values for ${checker.spellBlock(from)}`);
      latestPhi[from] = phi;
      if (checker.use(value, checker.sourceOf(from, block), true) !== type) checker.mismatch(value, type);
    }
  }

  private refuseMissing(phi: StepId, predecessors: Int32Array): never {
    const missing = predecessors.find((from) => this.latestPhi[from] !== phi) ?? NONE;
    return this.checker.fail(`this phi has no value for ${this.checker.spellBlock(missing)}`);
  }
}
