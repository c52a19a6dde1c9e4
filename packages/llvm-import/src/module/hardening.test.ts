import { read } from '../import.test-support.js';

function moduleOf(attributes, flags = {}) {
  const nodes = Object.entries(flags).map(
    ([name, value]) => `!{i32 1, !"${name}", ${typeof value === 'string' ? `!"${value}"` : `i32 ${value}`}}`,
  );
  return read(`define void @f(ptr %p) ${attributes} {
      call void %p() nocf_check
      ret void
    }
    !llvm.module.flags = !{${nodes.map((_, index) => `!${index}`)}}
    ${nodes.map((node, index) => `!${index} = ${node}`).join('\n')}`);
}

const headerOf = (attributes, flags) => moduleOf(attributes, flags).symbols[0];

test.each([
  [{ 'cf-protection-branch': 1 }, [true, undefined, undefined]],
  [{ 'cf-protection-return': 1, 'cf-protection-branch': 0 }, [undefined, true, undefined]],
  [{ 'branch-target-enforcement': 2, 'guarded-control-stack': 2, 'sign-return-address': 2 }, [true, true, true]],
])('the flags %j say what the object is fit for', (flags, expected) => {
  const { markBranchTargets, shadowStack, signedReturns } = moduleOf('', flags);
  expect([markBranchTargets, shadowStack, signedReturns]).toEqual(expected);
});

test.each([
  ['"sign-return-address"="non-leaf" "sign-return-address-key"="a_key"', {}, ['calls', undefined]],
  ['"sign-return-address"="all" "sign-return-address-key"="b_key"', {}, ['always', true]],
  ['', { 'sign-return-address': 1 }, ['calls', undefined]],
  [
    '',
    { 'sign-return-address': 1, 'sign-return-address-all': 1, 'sign-return-address-with-bkey': 1 },
    ['always', true],
  ],
  ['"sign-return-address"="none"', { 'sign-return-address': 1 }, [undefined, undefined]],
  ['', { 'sign-return-address': 2 }, [undefined, undefined]],
])('%s under %j says how a return address is signed', (attributes, flags, expected) => {
  const { signReturn, secondKey } = headerOf(attributes, flags);
  expect([signReturn, secondKey]).toEqual(expected);
});

test.each([
  ['"branch-target-enforcement"', {}, { markBranchTargets: true }],
  ['nocf_check', {}, { unmarkedEntry: true, blocks: [{ instructions: [{ untracked: true }] }] }],
  ['"stackrealign"', {}, { realignStack: 16 }],
  ['alignstack(64)', {}, { realignStack: 64 }],
  ['', { 'override-stack-alignment': 8 }, { realignStack: 16 }],
  ['', { 'override-stack-alignment': 32 }, { realignStack: 32 }],
  ['"target-features"="+reserve-x18,+reserve-x20"', {}, { reservedRegisters: ['x18', 'x20'] }],
  ['"no_caller_saved_registers"', {}, { signature: { convention: 'preserve_every' } }],
])('%s under %j reaches the header', (attributes, flags, expected) => {
  expect(headerOf(attributes, flags)).toMatchObject(expected);
});

test('the guard may be at an offset of 0', () => {
  const flags = {
    'stack-protector-guard': 'tls',
    'stack-protector-guard-reg': 'gs',
    'stack-protector-guard-offset': 0,
  };
  expect(moduleOf('', flags).stackGuard).toEqual({ kind: 'tls', register: 'gs', offset: 0 });
});

test.each(['localDynamic', 'initialExec', 'localExec'])('a definition and a declaration keep the model %s', (model) => {
  const storage = `thread_local(${model.toLowerCase()}) global i8`;
  expect(read(`@a = ${storage} 0\n@b = external ${storage}`).symbols).toMatchObject([
    { [model]: true },
    { [model]: true },
  ]);
});

test('a naked function takes nothing from the attributes that ask for a frame', () => {
  const header = headerOf('naked sspreq "frame-pointer"="all" "stackrealign" "sign-return-address"="all"', {});
  const { naked, stackProtector, framePointer, realignStack, signReturn } = header;
  expect({ naked, stackProtector, framePointer, realignStack, signReturn }).toEqual({ naked: true });
});
