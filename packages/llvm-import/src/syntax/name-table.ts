import type { Name } from './scanner.js';

/** A number that leaves a wider gap than this is kept with the strings, so that the array stays dense. */
const WIDEST_GAP = 1024;

/** A map that is an array for the names that are numbers. */
export class NameTable<Entry> {
  private readonly numbered: (Entry | undefined)[] = [undefined];
  private others: Map<Name, Entry> | undefined = undefined;

  get(name: Name): Entry | undefined {
    const numbered = this.numbered;
    const entry = typeof name === 'number' && name < numbered.length ? numbered[name] : undefined;
    return entry ?? this.others?.get(name);
  }

  set(name: Name, entry: Entry): void {
    const numbered = this.numbered;
    if (typeof name === 'number' && name < numbered.length + WIDEST_GAP) {
      while (numbered.length <= name) numbered.push(undefined);
      numbered[name] = entry;
    } else (this.others ??= new Map()).set(name, entry);
  }
}
