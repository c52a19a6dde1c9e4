// References in slots, across safepoints.

declare @allocate(i64) -> ref

function @triple(%first: ref, %second: ref) -> ref {
  %third = call safepoint @allocate(8)
  %cell = call safepoint @allocate(24)
  store %cell, %first
  %middle = address %cell + 8
  store %middle, %second
  %last = address %cell + 16
  store %last, %third
  return %cell
}
