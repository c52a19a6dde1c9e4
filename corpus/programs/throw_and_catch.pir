// Exceptions with libgcc alone. Values in registers, mutable locals and memory must all be right in a landing pad,
// which several calls share and a loop comes back to.

type Exception = struct(unwinder: [4 * i64], code: i64)
type Triple = struct(first: i64, second: i64, third: i64)
type Pair = struct(whole: i64, part: f64)

internal function @stop(%version: i32, %actions: i32) -> i32 {
  %at_end = and %actions, 16
  %uncaught = ne %at_end, 0
  branch %uncaught, fail, go_on
fail:
  call @abort()
go_on:
  return 0
}

internal function @throw(%code: i64) {
  %exception: ptr = call @calloc(1, size_of(Exception))
  %field = address %exception + offset_of(Exception, code)
  store %field, %code
  call @_Unwind_ForcedUnwind(%exception, @stop, null)
  unreachable
}

internal function @take_code(%exception: ptr) -> i64 {
  %field = address %exception + offset_of(Exception, code)
  %code: i64 = load %field
  call @free(%exception)
  return %code
}

// Throws multiples of `divisor`. It has no pad, and uses registers that its callers need back.
internal function @refuse(%n: i64, %divisor: i64) -> i64 {
  %square = mul %n, %n
  %size: i64 = call @labs(%n)
  %rest = urem %size, %divisor
  %bad = eq %rest, 0
  branch %bad, raise, fine
raise:
  call @throw(%n)
fine:
  %result = add %square, %rest
  return %result
}

// Counts each frame that an exception passes.
internal function @descend(%depth: i64, %n: i64, %unwound: ptr) -> i64 personality @__gcc_personality_v0 {
  %bottom = eq %depth, 0
  branch %bottom, last, deeper
last:
  %found = call @refuse(%n, 3)
  return %found
deeper:
  %less = sub %depth, 1
  %inner = invoke @descend(%less, %n, %unwound) to done unwind pad
done:
  %result = add %inner, %depth
  return %result
pad:
  %exception, %selector = landing_pad cleanup
  %count: i64 = load %unwound
  %more = add %count, 1
  store %unwound, %more
  resume %exception
}

internal function @split(%triple: ptr by_value(Triple)) -> ptr by_value(Pair) {
  %field = address %triple + offset_of(Triple, third)
  %third: i64 = load %field
  %whole = call @refuse(%third, 4)
  %pair = reserve size_of(Pair)
  store %pair, %whole
  %part = address %pair + offset_of(Pair, part)
  store %part, f64 0.5
  return %pair
}

function @main() -> i32 stack_protector personality @__gcc_personality_v0 {
  var %n: i64, %last: i64, %weight: f64
  %unwound = reserve 8
  %triple = reserve size_of(Triple) near_canary 1
  store %unwound, i64 0
  memset %triple, 0, size_of(Triple)
  %n = copy 0
  %last = copy -1
  %weight = copy 1.0
round:
  %n = add %n, 1
  %finished = sgt %n, 9
  branch %finished, done, first
first:
  %before: i64 = load %unwound
  %weight = fmul %weight, 1.5
  %last = invoke @descend(%n, %n, %unwound) to second unwind pad
second:
  %field = address %triple + offset_of(Triple, third)
  store %field, %n
  %pair = invoke @split(%triple) to report unwind pad
report:
  %whole: i64 = load %pair
  %part_field = address %pair + offset_of(Pair, part)
  %part: f64 = load %part_field
  %weight = fadd %weight, %part
  call @printf("%ld gives %ld and %ld\n", %n, %last, %whole)
  jump round
pad:
  %stage = phi [first: 1, second: 2]
  %exception, %selector = landing_pad catch null
  %code = call @take_code(%exception)
  %after: i64 = load %unwound
  call @printf("caught %ld at stage %ld: last %ld, frames %ld to %ld, weight %g\n", %code, %stage, %last,
    %before, %after, %weight)
  jump round
done:
  return 0
}
