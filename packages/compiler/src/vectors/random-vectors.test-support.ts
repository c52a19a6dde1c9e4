/** Random functions of LLVM IR on vectors, which know what they store. */
import type { TargetName } from '@placement/ir';
import { Random } from '@placement/testing';
import { COMMON_LANES, ODD_LANES, OPERATIONS } from './operations.test-support.js';
import { bitsIn, bytesOf, type Shape, type Term, Terms, typed } from './terms.test-support.js';

/** It stays between one result and the next, unless a store is too wide. */
const GUARD = 'aa';

export interface Check {
  /** The seed, and the lines that made the value. */
  readonly subject: string;
  /** In hexadecimal, with the guard. */
  readonly bytes: string;
}

function anyShape(random: Random): Shape {
  const lane = random.pick(random.chance(0.88) ? COMMON_LANES : ODD_LANES);
  const full = Math.min(Math.ceil(128 / bitsIn({ lane, count: 0 })), 16);
  const count = random.pick([
    full,
    full,
    full,
    full,
    full / 2,
    full / 2,
    full / 4,
    2 * full,
    4 * full,
    random.between(1, 12),
  ]);
  return { lane, count: Math.ceil(count) };
}

/** Each chain of operations mostly keeps its inner values to itself, since those are what selection folds. */
function writeFunction(seed: number, chains: number): { text: string; checks: Check[] } {
  const random = new Random(seed, 'vectors');
  const terms = new Terms(random, `s${seed}`);
  const checks: Check[] = [];
  let offset = 0;
  const keep = (term: Term, lines: readonly string[]): void => {
    const address = `%${terms.newName()}`;
    terms.lines.push(
      `${address} = getelementptr i8, ptr %out, i64 ${offset}`,
      `store ${typed(term)}, ptr ${address}, align 1`,
    );
    const bytes = bytesOf(term).toString('hex') + GUARD;
    checks.push({ subject: `${term.name} of\n${lines.join('\n')}`, bytes });
    offset += bytes.length / 2;
  };
  for (let chain = 0; chain < chains; chain++) {
    const start = terms.lines.at(-1);
    const lines = () => terms.lines.slice(terms.lines.lastIndexOf(start) + 1);
    let term = terms.operand(anyShape(random));
    for (let steps = random.between(1, 4); steps > 0 && term.count > 0; steps--) {
      term = random.pick(OPERATIONS)(terms, term) ?? term;
      if (steps > 1 && random.chance(0.15)) keep(term, lines());
    }
    keep(term, lines());
  }
  const body = `define void @s${seed}(ptr %out) {\nentry:\n${terms.lines.join('\n')}\nret void\n}`;
  return { text: [...terms.globals, body].join('\n'), checks };
}

/** A program that prints, in one line, the bytes of all its checks. */
export function randomVectorProgram(target: TargetName, seeds: readonly number[], chains = 12) {
  const functions = seeds.map((seed) => writeFunction(seed, chains));
  let size = 0;
  const calls = functions.map(({ checks }, index) => {
    const call = `call void @s${seeds[index]}(ptr getelementptr (i8, ptr @out, i64 ${size}))`;
    for (const { bytes } of checks) size += bytes.length / 2;
    return call;
  });
  const text = `target triple = "${target}-linux-gnu"
    ${functions.map((each) => each.text).join('\n')}
    @out = internal global [${size + 64} x i8] zeroinitializer
    @format = internal constant [5 x i8] c"%02x\\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {
    entry:
      call void @llvm.memset.p0.i64(ptr @out, i8 ${parseInt(GUARD, 16)}, i64 ${size}, i1 false)
      ${calls.join('\n')}
      br label %print
    print:
      %at = phi i64 [ 0, %entry ], [ %next, %print ]
      %address = getelementptr i8, ptr @out, i64 %at
      %byte = load i8, ptr %address
      %word = zext i8 %byte to i32
      call i32 (ptr, ...) @printf(ptr @format, i32 %word)
      %next = add i64 %at, 1
      %more = icmp ult i64 %next, ${size}
      br i1 %more, label %print, label %done
    done:
      ret i32 0
    }`;
  return { text, checks: functions.flatMap(({ checks }) => checks) };
}

/** The checks that the output fails, each with what it has instead. */
export function failuresIn(output: string, checks: readonly Check[]) {
  let end = 0;
  return checks
    .map((check) => ({ ...check, found: output.slice(end, (end += check.bytes.length)) }))
    .filter(({ bytes, found }) => bytes !== found);
}
