/** The uses of references that the language never makes, in `.pir`, against the same collector. */
import { compile } from '@placement/compiler';
import { parseModule } from '@placement/ir';
import { CONFIGURATIONS, runWithCollector } from './native.test-support.js';

const library = `
type Cell = struct(header: ptr, next: ref, words: [3 * i64])
declare @allocate(ptr) -> ref
constant @shape = i64 size_of(Cell), i64 1, i64 offset_of(Cell, next)

function @cell(%first: i64) -> ref {
  %cell = call safepoint @allocate(@shape)
  %words = address %cell + offset_of(Cell, words)
  store %words, %first
  return %cell
}

function @none() -> ref {
  return null
}

function @first(%cell: ref) -> i64 {
  call safepoint @collect()
  %words = address %cell + offset_of(Cell, words, 0)
  %first: i64 = load %words
  return %first
}

function @tail_first(%cell: ref) -> i64 {
  %first = call tail safepoint @first(%cell)
  return %first
}`;

const program = `
declare @cell(i64) -> ref
declare @none() -> ref
declare @first(ref) -> i64
declare @tail_first(ref) -> i64

// The stack pointer moves, in each of several frames.
function @dynamic(%depth: i64) -> i64 {
  %cell = call safepoint @cell(%depth)
  %size = mul %depth, 1000
  %bytes = alloca %size align 64
  call @memset(%bytes, i32 255, %size)
  %done = eq %depth, 0
  branch %done, leaf, deeper
leaf:
  return 0
deeper:
  %less = sub %depth, 1
  %below = call safepoint @dynamic(%less)
  %own = call safepoint @tail_first(%cell)
  %sum = add %own, %below
  return %sum
}

// An integer keeps the old address, in whichever block it is read, and turns back into a reference at once.
function @moved(%cell: ref, %asked: i1) -> i64 {
  %before: i64 = bitcast %cell
  %again: ref = bitcast %before
  call safepoint @collect()
  branch %asked, yes, no probability 0.01
yes:
  %after: i64 = bitcast %cell
  %differs = ne %before, %after
  %same = eq %again, %cell
  %both = and %differs, %same
  %result: i64 = zext %both
  return %result
no:
  return 0
}

// Pointers into the object are compared before the safepoint, and the answer is read after it.
function @walk(%cell: ref) -> i64 {
  var %word: ptr
  %start = address %cell
  %end = address %cell + 40
  %word = address %cell + 16
fill:
  store %word, i64 7
  %word = address %word + 8
  %more = ult %word, %end
  branch %more, fill, filled
filled:
  %ordered = ult %start, %end
  %last = call safepoint @first(%cell)
  branch %ordered, right, wrong probability 0.01
right:
  return %last
wrong:
  return -1
}

function @undefined(%set: i1) -> i64 {
  var %cell: ref, %other: ref
  %cell = copy undefined
  %other = copy null
  branch %set, set, join
set:
  %cell = call safepoint @cell(5)
  %other = copy %cell
join:
  %chosen = select %set, %other, null
  call safepoint @collect()
  %same = eq %cell, %chosen
  %result: i64 = zext %same
  return %result
}

function @exchange(%cell: ref) -> i64 {
  %fresh = call safepoint @cell(9)
  %nothing = call @none()
  %next = address %cell + 8
  %old = compare_exchange seq_cst %next, %nothing, %fresh
  %held = atomic xchg seq_cst %next, %old
  call safepoint @collect()
  %first = call safepoint @first(%held)
  return %first
}

function @main() -> i32 {
  %cell = call safepoint @cell(1)
  %a = call safepoint @dynamic(4)
  %b = call safepoint @moved(%cell, true)
  %c = call safepoint @walk(%cell)
  %d = call safepoint @undefined(false)
  %e = call safepoint @undefined(true)
  %f = call safepoint @exchange(%cell)
  call @printf("%ld %ld %ld %ld %ld %ld", %a, %b, %c, %d, %e, %f)
  return 0
}`;

test.each(CONFIGURATIONS)('references survive in dynamic frames, casts, atomics and two objects: %j', (options) => {
  const objects = [program, library].map((text) => compile(parseModule({ file: 'test.pir', text }), options).assembly);
  expect(runWithCollector(options.target, ...objects)).toEqual({ status: 0, output: '10 1 7 1 1 9' });
});
