/**
 * A collector updates references, and knows nothing of the pointers that were derived from them. So no such pointer may
 * be live across a safepoint, or be given to one.
 */
import type { Graph } from '@placement/flow';
import type { Instruction, Phi, Position, Terminator } from '../instructions.js';
import { type Block, type FunctionDefinition, typeOf } from '../module.js';
import { type BlockId, isLocal, type LocalId, type Operand } from '../operands.js';
import { forEachResult, replaceOperands } from '../traversal.js';
import type { ExposedUse, FunctionChecker } from './function-checker.js';

/** What a block does to the derived pointers that pass through it. */
interface Passage {
  /** Those that it defines, and whether a safepoint follows the last def of each. */
  readonly isStaleAtEnd: (local: LocalId) => boolean | undefined;
  readonly hasSafepoint: boolean;
}

export function checkSafepoints(checker: FunctionChecker, usesOnEdges: ExposedUse[], predecessors: Graph): void {
  const { definition } = checker;
  if (!definition.locals.some(({ type }) => type === 'ref')) return;
  const calls = definition.blocks.flatMap(({ instructions }) => instructions.filter((step) => step.kind === 'call'));
  if (!calls.some((call) => call.safepoint)) return;
  for (const { returnsTwice, position } of calls) {
    if (returnsTwice) checker.fail('a call cannot return twice in a function with references and safepoints', position);
  }

  const derived = findDerived(definition);
  const liveIn: ExposedUse[] = [];
  const passages = definition.blocks.map((block, id) => checkBlock(checker, derived, block, id, liveIn));
  const followed = new Set<number>();
  const checkLiveOut = ({ local, block, position }: ExposedUse): void => {
    const isStale = passages[block].isStaleAtEnd(local);
    if (isStale ?? passages[block].hasSafepoint) refuseStale(checker, local, position);
    if (isStale === undefined) liveIn.push({ local, block, position });
  };
  for (const use of usesOnEdges) if (derived.has(use.local)) checkLiveOut(use);
  for (const { local, block, position } of liveIn) {
    const key = local * passages.length + block;
    if (followed.has(key)) continue;
    followed.add(key);
    for (const source of predecessors.ends.subarray(predecessors.starts[block], predecessors.starts[block + 1])) {
      checkLiveOut({ local, block: source, position });
    }
  }
}

/** The pointers that some def makes from a reference, or from another of these. */
function findDerived(definition: FunctionDefinition): Set<LocalId> {
  const derived = new Set<LocalId>();
  const heirs = new Map<LocalId, LocalId[]>();
  for (const step of definition.blocks.flatMap(({ phis, instructions }) => [...phis, ...instructions])) {
    const sources = sourcesOf(step).filter(isLocal);
    forEachResult(step, (result) => {
      if (typeOf(definition, result) !== 'ptr') return;
      for (const source of sources) {
        if (typeOf(definition, source) === 'ref') derived.add(result);
        else if (heirs.get(source)?.push(result) === undefined) heirs.set(source, [result]);
      }
    });
  }
  for (const local of derived) for (const heir of heirs.get(local) ?? []) derived.add(heir);
  return derived;
}

function sourcesOf(step: Instruction | Phi): readonly Operand[] {
  switch (step.kind) {
    case 'address':
      return [step.base];
    case 'copy':
    case 'convert':
      return [step.value];
    case 'select':
      return [step.whenTrue, step.whenFalse];
    case 'phi':
      return step.values;
    case 'intrinsic':
      return step.arguments;
    default:
      return [];
  }
}

/** Checks what the block alone can tell, and adds the uses that reach back to its start to `liveIn`. */
function checkBlock(
  checker: FunctionChecker,
  derived: ReadonlySet<LocalId>,
  { phis, instructions, terminator }: Block,
  block: BlockId,
  liveIn: ExposedUse[],
): Passage {
  let safepoints = 0;
  const safepointsBeforeDef = new Map<LocalId, number>();
  const define = (local: LocalId): unknown => derived.has(local) && safepointsBeforeDef.set(local, safepoints);
  const checkUses = (step: Instruction | Terminator): void =>
    replaceOperands(shallowCopy(step), (local) => {
      if (!isLocal(local) || !derived.has(local)) return local;
      if ((safepointsBeforeDef.get(local) ?? 0) < safepoints) refuseStale(checker, local, step.position);
      if (!safepointsBeforeDef.has(local)) liveIn.push({ local, block, position: step.position });
      return local;
    });
  for (const phi of phis) define(phi.result);
  for (const step of instructions) {
    checkUses(step);
    if (step.kind === 'call' && step.safepoint) {
      safepoints++;
      step.arguments.forEach((argument, index) => {
        const isCopied = ['byValue', 'stackCopy'].includes(step.signature.parameters[index].passing.kind);
        if (!isLocal(argument) || !derived.has(argument) || isCopied) return;
        const reason = 'points into an object that this safepoint may move; pass the reference';
        checker.fail(`${checker.spell(argument)} ${reason}`, step.position);
      });
    }
    forEachResult(step, define);
  }
  checkUses(terminator);
  return {
    hasSafepoint: safepoints > 0,
    isStaleAtEnd: (local) =>
      safepointsBeforeDef.has(local) ? safepointsBeforeDef.get(local) !== safepoints : undefined,
  };
}

/** `replaceOperands` writes, and the module may be frozen. */
function shallowCopy(step: Instruction | Terminator): Instruction | Terminator {
  if ('arguments' in step) return { ...step, arguments: [...step.arguments] };
  return step.kind === 'return' ? { ...step, values: [...step.values] } : { ...step };
}

function refuseStale(checker: FunctionChecker, local: LocalId, position: Position): never {
  const reason = 'points into an object that a safepoint may have moved; derive it from the reference again';
  return checker.fail(`${checker.spell(local)} ${reason}`, position);
}
