import { bitsOf, parseModule, printModule, validateModule, withOwnDebugInfo } from '@placement/ir';
import type { FunctionDefinition, Instruction, Module, Passed, Type } from '@placement/ir';
import { interpret } from './interpreter.test-support.js';
import { checkLegalForm } from './legal-form.test-support.js';
import { lowerFunction } from './lower-function.js';
import type { LoweredFunction, LoweringOptions } from './lowered-function.js';
import { JUNK, wrap } from './semantics.test-support.js';

const WORDS = ['i32', 'i64'] as const;

export const BARE: LoweringOptions = {
  optimise: true,
  nativeIntrinsics: {},
  nativeAtomics: [],
  nativeUnsignedConversions: false,
  inlineBytes: { memcpy: 64, memmove: 16, memset: 32 },
};

/** Between them, these take each path through the expansions. */
export const TARGETS: LoweringOptions[] = [
  { ...BARE, optimise: false },
  {
    ...BARE,
    nativeIntrinsics: { ctlz_nonzero: WORDS, cttz_nonzero: WORDS, bswap: WORDS, fshl: WORDS, uadd_overflow: WORDS },
    nativeAtomics: ['xchg', 'add'],
  },
  { ...BARE, nativeIntrinsics: { ctlz: WORDS, bitreverse: WORDS, fshr: WORDS }, nativeUnsignedConversions: true },
];

function parse(text: string, isDescribed = false): { module: Module; original: FunctionDefinition } {
  const parsed = parseModule({ file: 'test.pir', text });
  validateModule(parsed);
  const module = isDescribed ? withOwnDebugInfo(parsed) : parsed;
  return { module, original: module.symbols.filter((symbol) => symbol.kind === 'function')[0] };
}

/** Lowers the text's first function, and checks that the result is valid and legal, and the input as it was. */
export function lower(text: string, options = BARE): LoweredFunction & { original: FunctionDefinition } {
  const { module, original } = parse(text, options.debugInfo);
  const before = printModule(module);
  const lowered = lowerFunction(module, original, options);
  expect(printModule(module)).toBe(before);
  checkLegalForm(lowered, options);
  validateModule(withLowered(module, [{ ...lowered.definition, debug: undefined }]));
  return { ...lowered, original };
}

/** The module with these definitions in place, and with the library functions that they call declared. */
function withLowered(module: Module, definitions: FunctionDefinition[]): Module {
  const symbols = new Map([...module.symbols, ...definitions].map((symbol) => [symbol.name, symbol]));
  for (const name of definitions.flatMap(calleesOf).filter((callee) => !symbols.has(callee))) {
    const base = { name, linkage: 'external', visibility: 'default', preemptible: true, position: -1 } as const;
    symbols.set(name, { kind: 'declaration', ...base, threadLocal: false });
  }
  return { ...module, symbols: [...symbols.values()] };
}

export function instructionsOf(definition: FunctionDefinition): Instruction[] {
  return definition.blocks.flatMap((block) => block.instructions);
}

export function calleesOf(definition: FunctionDefinition): string[] {
  return instructionsOf(definition).flatMap((step) =>
    step.kind === 'call' && typeof step.callee !== 'number' && step.callee.kind === 'symbol'
      ? [step.callee.symbol]
      : [],
  );
}

/** The operator, intrinsic, conversion or kind of each instruction. */
export function operationsOf(definition: FunctionDefinition): string[] {
  return instructionsOf(definition).map((step) => {
    if (step.kind === 'binary') return step.operator;
    return step.kind === 'intrinsic' ? step.name : step.kind === 'convert' ? step.conversion : step.kind;
  });
}

/** Expects the function to give the same results and touch the same bytes after lowering, for each set of inputs. */
export function expectPreserved(text: string, inputSets: bigint[][], targets = TARGETS): void {
  const { original } = parse(text);
  const { parameters, results } = original.signature;
  const expected = inputSets.map((inputs) => interpret(original, inputs));
  for (const options of targets) {
    const { definition } = lower(text, options);
    inputSets.forEach((inputs, index) => {
      const halves = parameters.flatMap(({ type }, at) => toRegisters(type, inputs[at]));
      const outcome = interpret(definition, halves);
      outcome.results = results.map((result) => fromRegisters(result, outcome.results));
      const [seen, wanted] = [outcome, expected[index]].map((each) => `${each.results} ${[...each.memory].sort()}`);
      if (seen !== wanted) throw new Error(`${text}\non ${inputs} gives ${seen}, not ${wanted}`);
    });
  }
}

/** The bits above the type's width are junk. */
function toRegisters(type: Type, value: bigint): bigint[] {
  const dirty = wrap(type, value) | (JUNK << BigInt(bitsOf(type)));
  return bitsOf(type) > 64 ? [dirty, dirty >> 64n] : [dirty];
}

function fromRegisters({ type }: Passed, registers: bigint[]): bigint {
  const [low, high = 0n] = registers.splice(0, bitsOf(type) > 64 ? 2 : 1);
  return wrap(type, low | (high << 64n));
}

/** Seeded numbers. */
export class Dice {
  constructor(private state: bigint) {}

  bits(count: number): bigint {
    let value = 0n;
    for (let made = 0; made < count; made += 32) {
      this.state = BigInt.asUintN(64, this.state * 6364136223846793005n + 1442695040888963407n);
      value = (value << 32n) | (this.state >> 32n);
    }
    return BigInt.asUintN(count, value);
  }

  below(limit: number): number {
    return Number(this.bits(32)) % limit;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Often near a power of two, where carries and signs change. */
  integer(width: number): bigint {
    const near = (1n << BigInt(this.pick([width, width - 1, 64, this.below(width)]))) + BigInt(this.below(3) - 1);
    const value = this.pick([near, -near, this.bits(width), this.bits(width), this.bits(1 + this.below(width))]);
    return BigInt.asUintN(width, value);
  }
}

export function times<Item>(length: number, make: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => make(index));
}
