import { BindingKind, Constraint, EdgeSite, InstructionTrait, NONE, parseProblem } from '@placement/contracts';
import { printProblem, Role, validateProblem, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { definesEachUse } from '../defined-uses.js';
import { draftOf, problemOf } from '../draft.js';
import { ALL_FEATURES, randomMachine, randomProblem } from '../index.js';

function caseOf(seed, features) {
  const machine = randomMachine(seed, { features });
  return { machine, problem: randomProblem(machine, seed, { features }) };
}

const plainCases = between(0, 200).map((seed) => caseOf(seed, []));
const cases = between(0, 120).map((seed) => caseOf(seed, ALL_FEATURES));

test('each Problem is valid, defines what it uses, and comes back whole from text and from a draft', () => {
  for (const { machine, problem } of [...plainCases.slice(0, 30), ...cases.slice(0, 40)]) {
    validateProblem(machine, problem);
    expect(definesEachUse(problem)).toBe(true);
    const text = printProblem(machine, problem);
    const read = parseProblem(text);
    expect(read.problems[0].columns).toEqual(problem.columns);
    expect(read.machine.data).toEqual(machine.data);
    expect(printProblem(machine, problemOf(draftOf(problem)))).toBe(text);
  }
});

test('the seed decides the Problem, and the options its size', () => {
  const { machine, problem } = plainCases[9];
  expect(randomProblem(machine, 9).columns).toEqual(problem.columns);
  expect(randomProblem(machine, 10).columns.operandValue).not.toEqual(problem.columns.operandValue);
  expect(randomProblem(machine, 9, { blocks: 50 }).blockCount).toBe(50);
});

const membersOf = (enumeration) =>
  Object.entries(enumeration).filter(([name, id]) => typeof id === 'number' && name !== 'None');
const eachOf = (enumeration, has) => membersOf(enumeration).map(([name, id]) => [name, (problem) => has(problem, id)]);
const some = (count, test) => between(0, count).some(test);

/** An edge back to a block that doesn't dominate its source enters a loop from the side. */
function isIrreducible(problem) {
  const { flow } = problem;
  const reachedWithout = (avoided) => {
    const reached = new Set(avoided === 0 ? [] : [0]);
    for (const block of reached) {
      const targets = between(problem.firstEdge(block), problem.endEdge(block)).map((edge) => problem.targetOf(edge));
      for (const target of targets) if (target !== avoided) reached.add(target);
    }
    return reached;
  };
  return some(problem.edgeCount, (edge) => {
    const [source, target] = [flow.sourceOf(edge), problem.targetOf(edge)];
    return flow.rankOf(target) < flow.rankOf(source) && reachedWithout(target).has(source);
  });
}

test.each([
  ...eachOf(Role, ({ columns }, role) => columns.operandRole.includes(role)),
  ...eachOf(Constraint, ({ columns }, constraint) => columns.operandConstraint.includes(constraint)),
  ...eachOf(BindingKind, ({ columns }, kind) => columns.bindingKind.includes(kind)),
  ...eachOf(InstructionTrait, ({ columns }, trait) => columns.instructionTraits.some((traits) => traits & trait)),
  ...eachOf(ValueTrait, ({ columns }, trait) => columns.valueTraits.some((traits) => traits & trait)),
  ...eachOf(EdgeSite, (problem, site) => some(problem.edgeCount, (edge) => problem.flow.siteOf(edge) === site)),
  ['an irreducible loop', isIrreducible],
  ['an unreachable block', (problem) => problem.flow.reversePostorder.length < problem.blockCount],
  ['a block parameter', ({ columns }) => columns.parameterValue.length > 0],
  ['a clobber', ({ columns }) => columns.clobberRegister.length > 0],
  ['a memory limit', ({ columns }) => columns.instructionMemoryLimit.includes(1)],
  ['a value in a frame object', ({ columns }) => columns.valueFrameObject.some((object) => object !== NONE)],
  [
    'a duplicate edge',
    (problem) =>
      some(
        problem.edgeCount,
        (edge) =>
          edge > 0 &&
          problem.targetOf(edge) === problem.targetOf(edge - 1) &&
          problem.flow.sourceOf(edge) === problem.flow.sourceOf(edge - 1),
      ),
  ],
  [
    'a terminator that calls and defines',
    (problem) =>
      draftOf(problem).blocks.some(({ instructions, edges }) => {
        const { traits, operands } = instructions.at(-1);
        return edges.length > 0 && traits & InstructionTrait.Call && operands.some(({ role }) => role === Role.Def);
      }),
  ],
])('%s is common', (_, has) => {
  expect(cases.filter(({ problem }) => has(problem)).length).toBeGreaterThanOrEqual(20);
});

const SIGNS = {
  overlap: ({ machine }) => machine.hasOverlap,
  wide: ({ machine }) => machine.classes.some(({ order }) => order.length > 32),
  unspillable: ({ machine, problem }) => problem.columns.valueClass.some((id) => !machine.classes[id].spillable),
  parts: ({ problem }) =>
    some(problem.operandCount, (def) => problem.hasPart(def) && problem.constraintOf(def) === Constraint.Tied),
  groups: ({ problem }) =>
    some(problem.groupCount, (group) => problem.endMember(group) - problem.firstMember(group) > 2),
  reserved: ({ problem }) =>
    some(
      problem.operandCount,
      (use) => !problem.isDef(use) && problem.valueIs(problem.valueOf(use), ValueTrait.Pinned),
    ),
  temporaries: ({ machine, problem }) =>
    some(problem.operandCount, (def) => {
      if (!problem.isTemporary(def) || problem.constraintOf(def) !== Constraint.Register) return false;
      const at = problem.flow.instructionOf(def);
      const clobbers = between(0, problem.clobberCount(at)).map((index) => problem.clobberOf(at, index));
      return machine.classes[problem.classOf(problem.valueOf(def))].order.every((id) => clobbers.includes(id));
    }),
  'narrowed-ties': ({ problem }) => problem.columns.operandSubset !== undefined,
  'edge-defs': ({ problem }) => problem.columns.operandEdge !== undefined,
  'unsplittable-edges': ({ problem }) => some(problem.edgeCount, (edge) => problem.flow.isSealed(edge)),
  'register-maps': ({ problem }) =>
    some(problem.instructionCount, (at) => problem.instructionIs(at, InstructionTrait.MapsRegisters)),
};

test.each(ALL_FEATURES)('%s is drawn where it is asked for, and only there', (feature) => {
  expect(cases.filter(SIGNS[feature]).length).toBeGreaterThanOrEqual(10);
  expect(plainCases.filter(SIGNS[feature]).length).toBe(0);
});

test('an unknown feature is refused by name', () => {
  expect(() => randomMachine(1, { features: ['overlaps'] })).toThrow('`overlaps` is none of the features');
});

test('classes have from 3 to 32 registers, and each convention is both present and absent', () => {
  const classes = plainCases.flatMap(({ machine }) => machine.data.classes);
  const sizes = classes.map(({ order }) => order.length);
  expect([Math.min(...sizes), Math.max(...sizes)]).toEqual([3, 32]);
  for (const has of [
    ...['calleeSaved', 'argumentStaging', 'scratchShared', 'subsets'].map((set) => (data) => data[set].length > 0),
    ({ registers, order }) => registers.length > order.length,
    ({ calleeSaved, size }) => calleeSaved.some((saved) => saved.size < size),
  ]) {
    expect(new Set(classes.map(has)).size).toBe(2);
  }
});
