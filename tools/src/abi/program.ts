/**
 * Writes a C program of random signatures. Each callee checks its arguments and each caller its result, printing a
 * line for whatever is wrong. -DCALLER_ONLY and -DCALLEES_ONLY select a half, so that two compilers can share it.
 */
import { Random } from './random.js';
import { type CType, FLOATS, promoted, TypeMaker, valueFrom } from './types.js';

const WORDS = 64;

interface Variable {
  readonly name: string;
  readonly type: CType;
  /** Each scalar in it, and the expression for what it holds. */
  readonly contents: readonly { readonly place: string; readonly value: string }[];
}

interface Signature {
  readonly name: string;
  readonly fixed: readonly Variable[];
  readonly variadic: readonly Variable[];
  readonly result: Variable;
  /** Whether the callee makes a call while its arguments are live, which drives them into callee-saved registers. */
  readonly callsOut: boolean;
}

function randomSignature(name: string, random: Random, types: TypeMaker): Signature {
  const palette = random.pick(types.palettes);
  const variable = (variableName: string): Variable => {
    const type = types.any(palette);
    const contents = type.leaves.map(({ path, scalar }) => ({
      place: variableName + path,
      value: valueFrom(scalar, random.oneIn(4) ? random.word() : `words[${random.between(0, WORDS - 1)}]`),
    }));
    return { name: variableName, type, contents };
  };
  const isVariadic = random.oneIn(4);
  const fixed = random.list(1, isVariadic ? 10 : 20, (index) => variable(`a${index}`));
  // va_start needs a last named parameter that promotion leaves alone.
  const endsWell = (): boolean => fixed.slice(-1).every(({ type }) => promoted(type) === type.name);
  while (isVariadic && !endsWell()) fixed.push(variable(`a${fixed.length}`));
  const variadic = isVariadic ? random.list(1, 14, (index) => variable(`v${index}`)) : [];
  return { name, fixed, variadic, result: variable('result'), callsOut: !random.oneIn(3) };
}

function prototype({ name, fixed, variadic, result }: Signature): string {
  const parameters = fixed.map((parameter) => `${parameter.type.name} ${parameter.name}`);
  return `${result.type.name} ${name}(${parameters.join(', ')}${variadic.length > 0 ? ', ...' : ''})`;
}

function define({ name, type, contents }: Variable): string[] {
  return [`${type.name} ${name};`, ...contents.map(({ place, value }) => `${place} = ${value};`)];
}

function check({ contents }: Variable): string[] {
  return contents.map(({ place, value }) => `CHECK(${place} == ${value});`);
}

function body(head: string, statements: readonly string[]): string {
  return [`${head} {`, ...statements.map((statement) => `  ${statement}`), '}'].join('\n');
}

function callee(signature: Signature): string {
  const { fixed, variadic, result, callsOut } = signature;
  const readVariadic = [
    'va_list rest;',
    `va_start(rest, ${fixed[fixed.length - 1].name});`,
    ...variadic.map(({ name, type }) => `${type.name} ${name} = va_arg(rest, ${promoted(type)});`),
    'va_end(rest);',
  ];
  return body(prototype(signature), [
    ...(callsOut ? ['abi_probe();'] : []),
    ...(variadic.length > 0 ? readVariadic : []),
    ...[...fixed, ...variadic].flatMap(check),
    ...define(result),
    'return result;',
  ]);
}

function caller({ name, fixed, variadic, result }: Signature): string {
  const passed = [...fixed, ...variadic];
  const list = passed.map((argument) => argument.name).join(', ');
  return body(`__attribute__((noinline)) static void call_${name}(void)`, [
    'HOLD_VALUES();',
    ...passed.flatMap(define),
    `${result.type.name} result = ${name}(${list});`,
    ...check(result),
    `result = GUARDED(${name})(${list});`,
    ...check(result),
    'CHECK_GUARD();',
    'CHECK_HELD_VALUES();',
    `puts("${name}");`,
  ]);
}

export function abiProgram(
  seed: number,
  signatureCount: number,
  floats: readonly string[] = FLOATS,
): { source: string; expected: string } {
  const random = new Random(seed);
  const types = new TypeMaker(random, floats);
  const signatures = Array.from({ length: signatureCount }, (_, index) => randomSignature(`f${index}`, random, types));
  const lines = [
    '#include "guard.h"',
    `static volatile unsigned long words[] = {${random.list(WORDS, WORDS, () => random.word()).join(', ')}};`,
    ...types.declarations,
    ...signatures.map((signature) => `${prototype(signature)};`),
    '#ifndef CALLER_ONLY',
    ...signatures.map(callee),
    '#endif',
    '#ifndef CALLEES_ONLY',
    ...signatures.map(caller),
    body('int main(void)', [...signatures.map(({ name }) => `call_${name}();`), 'return 0;']),
    '#endif',
  ];
  return { source: `${lines.join('\n')}\n`, expected: signatures.map(({ name }) => `${name}\n`).join('') };
}
