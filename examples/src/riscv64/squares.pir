// A loop that calls a function, and keeps what it gives in the frame.

function @square(%x: i64) -> i64 {
  %y = mul %x, %x
  return %y
}

function @main() -> i32 {
  var %index: i64, %total: i64
  %cells = reserve 8000 align 8
  %index = copy 0
  %total = copy 0
loop:
  %square = call @square(%index)
  %cell = address %cells + %index * 8
  store %cell, %square
  %total = add %total, %square
  %index = add %index, 1
  %more = slt %index, 1000
  branch %more, loop, done
done:
  %last = address %cells + 7992
  %kept: i64 = load %last
  %mean = sdiv %total, 1000
  call @printf("total %ld, mean %ld, last %ld\n", %total, %mean, %kept)
  return 0
}
