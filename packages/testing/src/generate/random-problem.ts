import {
  Constraint,
  type FieldKinds,
  Fields,
  InstructionTrait,
  type Machine,
  type Problem,
  Role,
  ValueTrait,
} from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import {
  type DraftBinding,
  type DraftBlock,
  type DraftEdge,
  type DraftInstruction,
  draftInstruction,
} from '../draft.js';
import { draftOperand, type DraftValue, problemOf } from '../draft.js';
import { Random } from '../random.js';
import { requireCount } from '../require-count.js';
import { unsplittableEdgesAgree } from '../unsplittable-edges.js';
import { type Feature, requireFeatures } from './features.js';
import { Operation } from './operation.js';
import { immediateDominators, predecessorsOf, randomGraph } from './random-graph.js';
import { areAlike, isReference, Scope } from './scope.js';
import { Style } from './style.js';

/** How large and how unusual a random Problem may be. */
export interface RandomProblemOptions {
  /** The default is from 1 to 12, by the seed. */
  readonly blocks?: number;
  /** The most instructions in a block's body. The default is from 2 to 12, by the seed. */
  readonly blockLength?: number;
  /** What it may have, where the Machine allows. Each seed has only some of them. The default is none. */
  readonly features?: readonly Feature[];
}

export const PROBLEM_OPTION_KINDS: FieldKinds<RandomProblemOptions> = {
  blocks: 'number',
  blockLength: 'number',
  features: 'array',
};
const OPTIONS = new Fields(PROBLEM_OPTION_KINDS);

/** A valid Problem that can be allocated: each use is defined on every path, and each instruction can be satisfied. */
export function randomProblem(machine: Machine, seed: number, options: RandomProblemOptions = {}): Problem {
  OPTIONS.check('options of randomProblem', options);
  const random = new Random(seed, 'problem');
  const { blocks = random.between(1, 12), blockLength = random.between(2, 12), features = [] } = options;
  requireFeatures(features);
  requireCount('blocks', blocks);
  requireCount('blockLength', blockLength, 0);
  const style = new Style(random, features);
  const scope = new Scope(machine, style);
  const writer = new BlockWriter(machine, style, scope);
  const graph = randomGraph(style, blocks);
  const [entry, ...others] = graph.layout;
  for (const block of others) writer.addParameters(block);

  const dominators = immediateDominators(graph);
  const predecessors = predecessorsOf(graph.reachable);
  const definedAfter = new Map<DraftBlock, DraftValue[]>();
  for (const block of new Set([...graph.reachable, ...graph.layout])) {
    const incoming = (predecessors.get(block) ?? []).map((predecessor) => definedAfter.get(predecessor) ?? []);
    const onEveryEdge = (incoming[0] ?? []).filter((value) => incoming.every((values) => values.includes(value)));
    const dominating = definedAfter.get(dominators.get(block) ?? entry) ?? [];
    const arriving = incoming.length === 1 && block !== entry ? writer.definedOnEdgesTo(block, predecessors) : [];
    scope.defined = [...new Set([...dominating, ...onEveryEdge, ...arriving, ...block.parameters])];
    scope.forgetFleeting();
    if (block === entry) writer.addArrivals(block);
    writer.addBody(block, random.between(0, blockLength));
    writer.addTerminator(block);
    definedAfter.set(block, scope.defined);
  }
  for (const edge of graph.layout.flatMap(({ edges }) => edges)) {
    edge.isUnsplittable = style.draws('unsplittable-edges', 2);
    edge.isUnsplittable &&= unsplittableEdgesAgree(graph.layout);
  }
  return problemOf({ name: `problem${seed}`, blocks: graph.layout });
}

class BlockWriter {
  private readonly random: Random;
  private readonly definedOn = new Map<DraftEdge, DraftValue[]>();

  constructor(
    private readonly machine: Machine,
    private readonly style: Style,
    private readonly scope: Scope,
  ) {
    this.random = style.random;
  }

  addParameters({ parameters }: DraftBlock): void {
    while (parameters.length < 6 && this.style.wants('parameter')) {
      parameters.push(this.scope.pickTarget(this.scope.pickKind(), parameters));
    }
  }

  addArrivals({ instructions }: DraftBlock): void {
    const arrivals = this.start('parameters').addDefs(this.random.between(0, 6));
    while (this.style.wants('frameHome')) arrivals.addStackParameter();
    instructions.push(arrivals.finish());
  }

  addBody({ instructions }: DraftBlock, length: number): void {
    for (let index = 0; index < length; index++) {
      const bindings = this.style.wants('binding')
        ? between(0, this.random.between(1, 2)).map(() => this.binding())
        : [];
      instructions.push({ ...this.instruction(), bindings });
    }
  }

  addTerminator({ instructions, edges }: DraftBlock): void {
    const { scope, random } = this;
    for (const parameter of edges.flatMap((edge) => edge.target.parameters)) {
      if (scope.pickSource(parameter) === undefined)
        instructions.push(this.definition(scope.pickTarget(parameter, [])));
    }
    if (edges.length > 0 && this.style.draws('edge-defs', 2)) instructions.push(this.throwingCall(edges));
    else if (this.style.wants('busyTerminator')) instructions.push(this.operation(random.chance(0.6)).finish());
    else if (edges.length === 0) instructions.push(this.start('return').addUses(random.below(8)).finish());
    else if (edges.length === 1) instructions.push(draftInstruction('jump'));
    else instructions.push(this.start('branch').addUses(random.below(3)).finish());
    for (const edge of edges) {
      const own = (parameter: DraftValue): DraftValue | undefined =>
        this.definedOn.get(edge)?.find((value) => areAlike(value, parameter));
      edge.values.push(...edge.target.parameters.flatMap((value) => own(value) ?? scope.pickSource(value) ?? []));
    }
  }

  definedOnEdgesTo(block: DraftBlock, predecessors: Map<DraftBlock, DraftBlock[]>): DraftValue[] {
    const edges = (predecessors.get(block) ?? []).flatMap((source) => source.edges);
    return edges.flatMap((edge) => (edge.target === block && this.definedOn.get(edge)) || []);
  }

  private throwingCall(edges: DraftEdge[]): DraftInstruction {
    const call = this.operation(this.random.chance(0.7));
    for (const edge of edges)
      this.definedOn.set(
        edge,
        between(0, this.random.below(3)).map(() => call.addDefFor(edge)),
      );
    return call.finish();
  }

  private start(opcode: string, traits = InstructionTrait.None): Operation {
    return new Operation(this.machine, this.style, this.scope, opcode, traits);
  }

  private instruction(): DraftInstruction {
    const { style, scope } = this;
    const kind = scope.pickKind();
    if (scope.sources.length > 0 && style.wants('copy')) return this.copy();
    if (!isReference(kind) && style.wants('remat'))
      return this.definition(scope.freshValue(kind, ValueTrait.Rematerialisable));
    // A collector would follow an undefined reference.
    if (!isReference(kind) && style.wants('undefinedValue')) {
      const value = scope.pickTarget(kind, []);
      scope.define(value);
      return draftInstruction('undefined', InstructionTrait.Undefined, [draftOperand(value, Role.Def, Constraint.Any)]);
    }
    return this.operation(style.wants('call')).finish();
  }

  private definition(value: DraftValue): DraftInstruction {
    this.scope.define(value);
    return draftInstruction('constant', InstructionTrait.None, [draftOperand(value, Role.Def)]);
  }

  private operation(isCall: boolean): Operation {
    const { style, random } = this;
    let traits = isCall ? InstructionTrait.Call : InstructionTrait.None;
    if (random.chance(isCall ? 0.8 : 0.02)) traits |= InstructionTrait.ArgumentPoint;
    if (style.wants('safepoint') || (isCall && style.wants('reference'))) traits |= InstructionTrait.Safepoint;
    if ((traits & InstructionTrait.Safepoint) !== 0 && style.draws('register-maps', 4))
      traits |= InstructionTrait.MapsRegisters;
    const isWide = style.wants('wideInstruction');
    return this.start(isCall ? 'call' : 'compute', traits)
      .addUses(isWide ? random.between(3, 10) : random.pick([0, 1, 2, 2, 2, 3]))
      .addDefs(isWide ? random.below(6) : random.pick([0, 1, 1, 1, 1, 2]));
  }

  private copy(): DraftInstruction {
    const { scope, random } = this;
    const isPermutation = this.style.wants('redefinition');
    const candidates = scope.sources.filter((value) => !(isPermutation && value.traits & ValueTrait.Rematerialisable));
    const sources = random.sample(candidates, random.pick([1, 1, 2, 3, 6]));
    const targets: DraftValue[] = [];
    for (const source of sources) targets.push(isPermutation ? source : scope.pickTarget(source, targets));
    // Drawing the sources among the targets makes cycles, and one source for many targets.
    const operands = targets.flatMap((target) => [
      draftOperand(target, Role.Def, Constraint.Any),
      draftOperand(random.pick(sources.filter((source) => areAlike(source, target))), Role.Use, Constraint.Any),
    ]);
    for (const target of targets) scope.define(target);
    return draftInstruction('copy', InstructionTrait.Copy, operands);
  }

  private binding(): DraftBinding {
    const { random } = this;
    const value = this.scope.pickSource();
    const targets = [{ value }, { value }, { value }, { frameObject: { size: 24, align: 8 } }, { constant: -7n }, {}];
    const piece = random.pick<DraftBinding['piece']>([
      [0, 0],
      [0, 0],
      [0, 32],
      [32, 32],
    ]);
    return { variable: random.below(4), piece, ...random.pick(targets) };
  }
}
