import { type Section, SectionFlag, SectionType, type Writer } from '@placement/elf';
import { HERE } from '@placement/elf/internal';
import type { FunctionHeader } from '@placement/ir';
import type { Line } from '@placement/machine-ir';
import { STACK_MAP } from '@placement/machine-ir/internal';
import { returnLabel } from './exception-table.js';
import { variantOf } from './sections.js';

/** The linker joins this section of each object, and marks its ends, as the name is a C identifier. */
const STACK_MAPS: Section = { name: 'placement_stack_maps', type: SectionType.Bits, flags: SectionFlag.Loaded };

/** Each safepoint's entry in the table of docs/language/stack-maps.md. The offsets are from the frame pointer. */
export function writeStackMaps(out: Writer, { group }: FunctionHeader, prefix: string, lines: readonly Line[]): void {
  out.enter(variantOf(STACK_MAPS, group, true));
  out.align(4);
  lines.forEach(({ opcode, args }, index) => {
    if (opcode !== STACK_MAP) return;
    out.distance(4, returnLabel(prefix, index), HERE);
    out.integer(4, args.length);
    for (const offset of args.map((slot) => slot.offset).sort((one, other) => one - other)) out.integer(4, offset);
  });
}
