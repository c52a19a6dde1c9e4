declare @work(i64) -> i64

function @early(%p: ptr, %n: i64) -> i64 {
  %none = eq %p, null
  branch %none, leave, test probability 0.3
test:
  %zero = eq %n, 0
  branch %zero, quick, slow
quick:
  %cell: i64 = load %p
  jump done
slow:
  %a = call @work(%n)
  %b = call @work(%a)
  %c = add %b, %n
  store %p, %c
  jump done
leave:
  return -1
done:
  %result = phi [quick: %cell, slow: %b]
  return %result
}

function @twice(%a: i64, %b: i64) -> i64 {
  %first = slt %a, 0
  branch %first, one, next probability 0.1
next:
  %second = slt %b, 0
  branch %second, other, fast probability 0.1
fast:
  %product = mul %a, %b
  return %product
one:
  %x = call @work(%a)
  %y = add %x, 1
  return %y
other:
  %z = call @work(i64 3)
  %w = mul %z, 5
  return %w
}

function @tails(%p: ptr, %n: i64) -> i64 {
0:
  %seed = call @work(%n)
  jump loop
loop:
  %i = phi [0: %seed, loop: %j]
  store volatile %p, %i
  %j = add %i, -3
  %more = sgt %j, 0
  branch %more, loop, choose
choose:
  %is = eq %n, 1
  branch %is, left, second probability 0.05
second:
  %also = eq %n, 2
  branch %also, right, third probability 0.05
third:
  %too = eq %n, 3
  branch %too, same, done probability 0.05
left:
  store volatile %p, i64 1
  %l = call @work(i64 7)
  store volatile %p, %l
  jump done
right:
  store volatile %p, i64 2
  %r = call @work(i64 7)
  store volatile %p, %r
  jump done
same:
  store volatile %p, i64 2
  %s = call @work(i64 7)
  store volatile %p, %s
  jump done
done:
  %last: i64 = load %p
  return %last
}
