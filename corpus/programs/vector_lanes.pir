// Vectors that fill a register, that are narrower and wider, and that are mutable, in a loop.
data @bytes = bytes "The quick brown fox jumps over the lazy dog, twice over, really."

function @main() -> i32 {
  var %index: i64, %vowels: v16i8, %sums: v8i32
  %index = copy 0
  %vowels = copy 0
  %sums = copy v8i32 [1, 2, 3, 4, 5, 6, 7, 8]
next:
  %at = address @bytes + %index * 16
  %text: v16i8 = load %at
  %is_e = eq %text, 101
  %is_o = eq %text, 111
  %is_either = or %is_e, %is_o
  %ones: v16i8 = zext %is_either
  %vowels = add %vowels, %ones
  %odd = shuffle %text, %text, [1, 3, 5, 7, 9, 11, 13, 15]
  %wide: v8i32 = zext %odd
  %tripled = mul %sums, 3
  %sums = add %tripled, %wide
  %index = add %index, 1
  %more = ult %index, 4
  branch %more, next, done
done:
  %count = reduce_add %vowels
  %count_word: i32 = zext %count
  %sevenths = udiv %sums, 7
  %largest = reduce_umax %sevenths
  %three = shuffle %sums, %sevenths, [0, 15, 7]
  %changed = insert_lane %three, -1, 1
  %total = reduce_add %changed
  %lane = extract_lane %sums, %index
  call @printf("%d %d %d %d\n", %count_word, %largest, %total, %lane)
  return 0
}
