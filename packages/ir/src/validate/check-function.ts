import { Dominators, FlowGraph, type Graph } from '@placement/flow';
import type { Phi } from '../instructions.js';
import type { FunctionDefinition } from '../module.js';
import type { BlockId, LocalId } from '../operands.js';
import { spellName } from '../text/lexicon.js';
import { successorsOf } from '../traversal.js';
import { checkDefinedness } from './check-definedness.js';
import { checkSafepoints } from './check-safepoints.js';
import { checkCount, checkInstruction, checkSignature, checkTerminator } from './check-types.js';
import { type ExposedUse, FunctionChecker, NOWHERE } from './function-checker.js';
import type { SymbolTable } from './symbol-table.js';

export function checkFunction(definition: FunctionDefinition, symbols: SymbolTable): void {
  const checker = new FunctionChecker(definition, symbols);
  checkNames(checker, definition.locals, 'locals');
  checkNames(checker, definition.blocks, 'blocks');
  checkParameters(checker);
  const flow = new FlowGraph(collectEdges(checker));
  const { predecessors } = flow;
  checkBlocks(checker);
  const usesOnEdges = checkPhis(checker, predecessors);
  checkDefinedness(checker, usesOnEdges, predecessors, new Dominators(flow));
  checkSafepoints(checker, usesOnEdges, predecessors);
}

function checkNames(checker: FunctionChecker, things: readonly { name: string }[], noun: string): void {
  if (namesRise(things)) return;
  const names = new Set<string>();
  for (const { name } of things) {
    if (name === '') continue;
    if (names.has(name)) checker.fail(`two ${noun} have the name ${spellName(name)}`);
    names.add(name);
  }
}

/** Names that count upwards, as clang's do, cannot repeat. This is far cheaper to see than it is to fill a set. */
function namesRise(things: readonly { name: string }[]): boolean {
  let previous = '';
  for (let index = 0; index < things.length; index++) {
    const name = things[index].name;
    if (name.length === 0) continue;
    if (name.length < previous.length || (name.length === previous.length && name <= previous)) return false;
    previous = name;
  }
  return true;
}

function checkParameters(checker: FunctionChecker): void {
  const { parameters, signature } = checker.definition;
  checkSignature(checker, signature);
  checkCount(checker, parameters.length, signature.parameters.length, 'parameter');
  if (new Set(parameters).size < parameters.length) checker.fail('one local stands for two parameters');
  parameters.forEach((local: LocalId, index) => checker.defineAs(local, signature.parameters[index].type));
}

function collectEdges(checker: FunctionChecker): Graph {
  const { blocks } = checker.definition;
  const starts = new Int32Array(blocks.length + 1);
  const ends: BlockId[] = [];
  for (let block = 0; block < blocks.length; block++) {
    const { terminator } = blocks[block];
    if (terminator.kind === 'jump') ends.push(terminator.target);
    else if (terminator.kind === 'branch') ends.push(terminator.whenTrue, terminator.whenFalse);
    else for (const target of successorsOf(terminator)) ends.push(target);
    for (let edge = starts[block]; edge < ends.length; edge++) {
      const target = ends[edge];
      if (target >= blocks.length) checker.fail(`there is no block ${target}`, terminator.position);
      if (target === 0) checker.fail('nothing may jump to the first block; put another before it', terminator.position);
    }
    starts[block + 1] = ends.length;
  }
  return { starts, ends: new Int32Array(ends) };
}

function checkBlocks(checker: FunctionChecker): void {
  const { blocks, locals } = checker.definition;
  for (let block = 0; block < blocks.length; block++) {
    const { phis, instructions, terminator } = blocks[block];
    checker.block = block;
    for (let index = 0; index < phis.length; index++) {
      const phi = phis[index];
      checker.position = phi.position;
      checker.define(phi.result);
      if (block === 0) checker.fail('the first block can have no phi');
      if (locals[phi.result].mutable) checker.fail(`${checker.spell(phi.result)} is mutable, so it needs no phi`);
    }
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      checker.position = instruction.position;
      checkInstruction(checker, instruction);
    }
    checker.position = terminator.position;
    checkTerminator(checker, terminator);
  }
}

/** Matches each phi with its block's predecessors, and gives the uses that it makes at their ends. */
function checkPhis(checker: FunctionChecker, { starts, ends }: Graph): ExposedUse[] {
  const { blocks } = checker.definition;
  const uses: ExposedUse[] = [];
  const latestSuccessor = new Int32Array(blocks.length).fill(NOWHERE);
  const latestPhi = new Int32Array(blocks.length).fill(NOWHERE);

  function checkPhi(phi: Phi, block: BlockId, predecessorCount: number): void {
    checker.position = phi.position;
    if (phi.blocks.length !== phi.values.length) checker.fail('a phi needs one value for each of its blocks');
    const type = checker.typeOfLocal(phi.result);
    for (let index = 0; index < phi.blocks.length; index++) {
      const from = phi.blocks[index];
      const value = phi.values[index];
      if (latestSuccessor[from] !== block) checker.fail(`${checker.spellBlock(from)} does not lead to this phi`);
      if (latestPhi[from] === phi.result) checker.fail(`this phi has two values for ${checker.spellBlock(from)}`);
      latestPhi[from] = phi.result;
      if (typeof value !== 'number') checker.useAs(value, type);
      else if (checker.typeOfLocal(value) !== type) checker.mismatch(value, type);
      else uses.push({ local: value, block: from, position: phi.position });
    }
    if (phi.blocks.length === predecessorCount) return;
    const missing = ends.subarray(starts[block]).find((from) => latestPhi[from] !== phi.result) ?? NOWHERE;
    checker.fail(`this phi has no value for ${checker.spellBlock(missing)}`);
  }

  for (let block = 1; block < blocks.length; block++) {
    const { phis } = blocks[block];
    if (phis.length === 0) continue;
    let predecessorCount = 0;
    for (let edge = starts[block]; edge < starts[block + 1]; edge++) {
      if (latestSuccessor[ends[edge]] !== block) predecessorCount++;
      latestSuccessor[ends[edge]] = block;
    }
    for (let phi = 0; phi < phis.length; phi++) checkPhi(phis[phi], block, predecessorCount);
  }
  return uses;
}
