import { EdgeSite, NONE, ProblemBuilder } from './index.js';
import { machine, parse } from './samples.test-support.js';

test('a tied def is governed by its use, and late uses do not commute', () => {
  const problem = parse('%d:tied(%a) = op %l:late:low, %a:r1, %b:stack [commutes]');
  expect([problem.governorOf(0, 0), problem.fixedRegisterOf(0, 0), problem.fixedRegisterOf(0, 1)]).toEqual([
    2,
    1,
    NONE,
  ]);
  expect([problem.commutingOperand(0, 0), problem.commutingOperand(0, 1)]).toEqual([2, 3]);
  const registers = [1, 2, 3].map((operand) => machine.membersOf(0, problem.registersFor(machine, operand)));
  expect(registers).toEqual([[0, 1], [1], []]);
});

test("a value's occurrences are in program order", () => {
  const { occurrences } = parse('%a = op; nothing; %b = op %a; op %b, %a');
  const operands = [0, 1, 2].map((index) => occurrences.operandOf(0, index));
  expect(occurrences.count(0)).toBe(3);
  expect(operands.map((operand) => occurrences.instructionOf(operand))).toEqual([0, 2, 3]);
});

test('control flow leaves out unreachable blocks and their edges', () => {
  const { flow } = parse('jump -> first; last: stop; dead: jump -> last; first: jump -> last');
  expect([...flow.reversePostorder]).toEqual([0, 3, 1]);
  expect([flow.isReachable(2), flow.incomingCount(1), flow.sourceOf(flow.incomingEdge(1, 0))]).toEqual([false, 1, 3]);
});

test("an edge's edits go before a plain jump, else into a target that nothing else reaches, else into a block", () => {
  const { flow } = parse('entry: branch -> a, b, entry; a: jump -> b; b: call -> c; c: call -> b');
  const { EndOfSource, StartOfTarget, OwnBlock } = EdgeSite;
  const sites = [0, 1, 2, 3, 4, 5].map((edge) => flow.siteOf(edge));
  expect(sites).toEqual([StartOfTarget, OwnBlock, OwnBlock, EndOfSource, StartOfTarget, OwnBlock]);
});

test('a chain of 100,000 blocks needs no deep stack', () => {
  const builder = new ProblemBuilder('chain');
  for (let block = 0; block < 100_000; block++) {
    builder.startBlock();
    builder.addInstruction(0);
    builder.addEdge((block + 1) % 100_000);
  }
  expect(builder.build().flow.rankOf(99_999)).toBe(99_999);
});

test('where some names are numbers, what has no name is not shown as one', () => {
  const names = (text) => [0, 1].map((value) => parse(text).describeValue(value));
  expect(names('%"1", %1 = op')).toEqual(['%1', '%~1']);
  expect(names('%a, %1 = op')).toEqual(['%a', '%1']);
  expect([0, 1].map((block) => parse('"1": jump -> 1\n1: ret').describeBlock(block))).toEqual(['block 1', 'block ~1']);
});
