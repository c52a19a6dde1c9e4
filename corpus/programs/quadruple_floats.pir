// Each comparison of f128, and the operations that must keep all of its 113 bits.

internal function @digit(%holds: i1) {
  %character = select %holds, i32 49, 48
  call @putchar(%character)
  return
}

internal function @compare(%a: f128, %b: f128) {
  %foeq = foeq %a, %b
  call @digit(%foeq)
  %fone = fone %a, %b
  call @digit(%fone)
  %folt = folt %a, %b
  call @digit(%folt)
  %fole = fole %a, %b
  call @digit(%fole)
  %fogt = fogt %a, %b
  call @digit(%fogt)
  %foge = foge %a, %b
  call @digit(%foge)
  %ford = ford %a, %b
  call @digit(%ford)
  %fueq = fueq %a, %b
  call @digit(%fueq)
  %fune = fune %a, %b
  call @digit(%fune)
  %fult = fult %a, %b
  call @digit(%fult)
  %fule = fule %a, %b
  call @digit(%fule)
  %fugt = fugt %a, %b
  call @digit(%fugt)
  %fuge = fuge %a, %b
  call @digit(%fuge)
  %funo = funo %a, %b
  call @digit(%funo)
  call @putchar(i32 10)
  return
}

internal function @show(%value: f128) {
  %bits: i128 = bitcast %value
  %upper = lshr %bits, 64
  %high: i64 = trunc %upper
  %low: i64 = trunc %bits
  call @printf("%016lx%016lx\n", %high, %low)
  return
}

function @main() -> i32 {
  %one = opaque f128 1
  %above = fadd %one, 2e-34
  call @compare(%one, %above)
  call @compare(%above, %one)
  call @compare(0.0, -0.0)
  call @compare(%one, nan)

  %third = fdiv %one, 3
  %negative = fneg %third
  call @show(%negative)
  %size = fabs %negative
  call @show(%size)
  %signed = copysign %above, %negative
  call @show(%signed)
  %least = fmin nan, %above
  call @show(%least)
  %is_less = folt %third, %one
  %chosen = select %is_less, %third, %one
  call @show(%chosen)

  %largest = opaque i64 -1
  %exact: f128 = uitofp %largest
  call @show(%exact)
  %lower = fsub %exact, %third
  %whole = floor %lower
  %back: i64 = fptoui %whole
  %narrow: f64 = fptrunc %third
  call @printf("%lu %.17g\n", %back, %narrow)
  return 0
}
