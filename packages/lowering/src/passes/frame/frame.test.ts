import { BARE, instructionsOf, lower, operationsOf } from '../lowering.test-support.js';

const scoped = (name: string) => `lifetime_start %${name}\ncall @use(%${name})\nlifetime_end %${name}`;

function markersOf(body: string, options = BARE): string[] {
  const { definition } = lower(`function @f(%c: i1) {\n%a = reserve 8\n%b = reserve 8\n${body}\nreturn\n}`, options);
  return instructionsOf(definition)
    .filter((step) => step.name?.startsWith('lifetime_'))
    .map((step) => `${step.name.slice(9)} ${definition.locals[step.arguments[0]].name}`);
}

test('an end stays just if a start may follow it', () => {
  expect(markersOf(`${scoped('a')}\n${scoped('b')}`)).toEqual(['start a', 'end a', 'start b']);
  expect(markersOf(`top:\njump loop\nloop:\n${scoped('a')}\n${scoped('b')}\nbranch %c, loop, done\ndone:`)).toEqual([
    'start a',
    'end a',
    'start b',
    'end b',
  ]);
});

test.each([
  ['one object has them', scoped('a'), BARE],
  ['the other object is promoted', `${scoped('a')}\nlifetime_start %b\nstore %b, i64 1\nlifetime_end %b`, BARE],
  ['a start is of no known object', `${scoped('a')}\n${scoped('b')}\n%p = select %c, %a, %b\n${scoped('p')}`, BARE],
  ['a call returns twice', `${scoped('a')}\ncall @setjmp(null)\n${scoped('b')}`, BARE],
  ['nothing is optimised', `${scoped('a')}\n${scoped('b')}`, { ...BARE, optimise: false }],
  ['variables are in memory', `${scoped('a')}\n${scoped('b')}`, { ...BARE, variablesInMemory: true }],
])('no marker stays where %s', (_, body, options) => {
  expect(markersOf(body, options)).toEqual([]);
});

test('markers keep no object from promotion', () => {
  const { definition } = lower(`function @f(%x: i64) -> i64 {
    %a = reserve 8\nlifetime_start %a\nstore %a, %x\n%r: i64 = load %a\nlifetime_end %a\nreturn %r\n}`);
  expect(operationsOf(definition)).toEqual([]);
});

test('the canary is checked before each return, tail call and resume', () => {
  const { definition } = lower(`function @f(%c: i1) stack_protector personality @routine {
    invoke @g() to ok unwind pad\nok:\nbranch %c, away, done\naway:\ncall tail @h()\nreturn\ndone:\nreturn
    pad:\n%e, %s = landing_pad cleanup\nresume %e\n}`);
  const calleesIn = (block) => definition.blocks[block].instructions.map((step) => step.callee.symbol);
  const checks = definition.blocks.filter((block) => block.instructions.some((step) => step.name === 'canary_check'));
  expect(definition.blocks[0].instructions).toMatchObject([{ nearCanary: 4 }, { name: 'canary_set' }]);
  expect(checks.map(({ terminator }) => calleesIn(terminator.whenFalse)).sort()).toEqual([
    [],
    ['_Unwind_Resume'],
    ['h'],
  ]);
  for (const { terminator } of checks) expect(calleesIn(terminator.whenTrue)).toEqual(['__stack_chk_fail']);
});
