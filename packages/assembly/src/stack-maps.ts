/** The linker joins this section of each object, and marks its ends, as the name is a C identifier. With `?` it joins the function's group. */
const SECTION = 'placement_stack_maps,"aR?",%progbits';

/**
 * The directives that follow a safepoint's call: its entry in the table of docs/stack-maps.md. The offsets are from the
 * frame pointer.
 */
export function stackMapEntry(offsets: readonly number[]): string {
  const words = ['9b-.', offsets.length, ...offsets.toSorted((a, b) => a - b)];
  return `9:\t.pushsection ${SECTION}\n\t.balign 4\n\t.long ${words.join(',')}\n\t.popsection`;
}
