import type { ObjectSection, SectionType } from '@placement/elf';
import { DEFAULT_PRIORITY } from '@placement/ir/internal';
import type { Linker } from './linker.js';

const POINTER_BYTES = 8;

/** The addresses in the tables of one kind, by rising priority. Of the copies of a comdat group, only the first counts. */
export function hooksOf({ units, layout }: Linker, image: Uint8Array, type: SectionType): bigint[] {
  const owners = new Map<string, unknown>();
  const tables: ObjectSection[] = [];
  for (const unit of units) {
    for (const section of unit.object.sections) {
      const { group } = section;
      if (group?.comdat && !owners.has(group.name)) owners.set(group.name, unit);
      if (section.type === type && (!group?.comdat || owners.get(group.name) === unit)) tables.push(section);
    }
  }
  const priorityOf = ({ name }: ObjectSection) => Number(/\.(\d+)$/.exec(name)?.[1] ?? DEFAULT_PRIORITY + 1);
  return tables
    .sort((one, other) => priorityOf(one) - priorityOf(other))
    .flatMap((table) => {
      const entries = new DataView(image.buffer, layout.offsets.get(table), table.size);
      return Array.from({ length: table.size / POINTER_BYTES }, (_, at) =>
        entries.getBigUint64(at * POINTER_BYTES, true),
      );
    });
}
