import { lines } from '../import.test-support.js';

const start = (pointer) => `call void @llvm.lifetime.start.p0(${pointer})`;
const end = (pointer) => `call void @llvm.lifetime.end.p0(${pointer}) #0, !dbg !0`;

function markersOf(...body) {
  const text = `define void @f(i1 %c, i64 %n) {
    %a = alloca i64
    %b = alloca i64
    %late = alloca i8, i64 %n
    %either = select i1 %c, ptr %a, ptr %b
    ${body.join('\n')}
    ret void
  }
  attributes #0 = { nounwind }`;
  return lines(text).filter((line) => line.startsWith('lifetime'));
}

test.each(['ptr %a', 'i64 8, ptr nonnull %a', 'i64 -1, ptr %a'])('(%s) marks the whole object', (pointer) => {
  expect(markersOf(start(pointer), end(pointer))).toEqual(['lifetime_start %a', 'lifetime_end %a']);
});

test('a marker of what has no place in the frame, and an end of an unknown object, are passed over', () => {
  const markers = markersOf(start('ptr %a'), start('ptr poison'), start('ptr %late'), end('ptr %either'));
  expect(markers).toEqual(['lifetime_start %a']);
});

test('the start of an unknown object could bring any back to life, so no marker is kept', () => {
  expect(markersOf(start('ptr %a'), end('ptr %a'), start('ptr %either'), start('ptr %b'))).toEqual([]);
});
