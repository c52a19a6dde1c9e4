// One of each thing that an object can hold. It prints "42 7 3 5 1".
declare @printf(ptr, ...) -> i32
weak declare @missing()
weak declare @unused()
declare @_ZTIl

private constant @greeting = "héllo\n"
data @"two wörds" = i64 40
hidden data @"-1" align 64 = i24 -2, f64 1.5, i128 -3, @greeting + 1, zeros 4096, @missing, i8 1
protected data @far = @"two wörds" + 5000000000, @far - 8
common data @merged align 32 = zeros 100
internal data @huge = zeros 1000000
thread_local data @depth = i32 5
internal thread_local local_dynamic data @own = i64 0
thread_local initial_exec data @early = i32 0
constant @offsets section ".rodata.offsets" = [
  distance i32 from @offsets + 4 to @greeting,
  distance i64 from @offsets to @seven + 1,
  distance i32 from block_address(@choose, one) to block_address(@choose, other),
]
data @odd section "a \"b\", c" retained = i8 1
data @follower section "followers" associated @seven = @seven
constant @inside section ".text.mixed" = i8 1, i8 2, i8 3
weak data @once comdat "no symbol" = i8 1
data @together group "seven" = i8 1
weak alias @count = @"two wörds"
internal alias @again = @count
alias @middle = @"-1" + 3

internal function @start() {
  %old: i64 = load @again
  %new = add %old, 2
  store @count, %new
  return
}
constructor @start priority 200
destructor @start

internal function @seven() -> i64 section ".text.mixed" prefix [i32 9, i8 1] {
  return 7
}

function @three() -> i64 {
  return 3
}

function @near() -> i64 {
  %result = call tail @three()
  return %result
}

function @away() -> i64 {
  %result = call tail @seven()
  return %result
}

weak function @shared(%x: f64) -> f64 comdat "shared" {
  %y = fmul %x, 1.37
  call @printf("")
  return %y
}

function @choose(%to: ptr) -> i64 {
  indirect_jump %to, [one, other]
one:
  return 1
other:
  return 2
}

weak function @collects(%cell: ref) -> ref comdat "collects" {
  call safepoint @three()
  return %cell
}

function @catches() -> i64 personality @__gxx_personality_v0 {
  call @printf("")
  invoke @printf("") to done unwind pad
pad:
  %exception, %selector = landing_pad catch @_ZTIl
  return 1
done:
  %own = thread_local_address @own
  %early = thread_local_address @early
  store %own, %early
  return 0
}

function @main() -> i32 {
  %sum: i64 = load @"two wörds"
  %seven = call @away()
  %three = call @near()
  %address = thread_local_address @depth
  %depth: i32 = load %address
  %one = call @choose(block_address(@choose, one))
  call @printf("%ld %ld %ld %d %ld\n", %sum, %seven, %three, %depth, %one)
  return 0
}
