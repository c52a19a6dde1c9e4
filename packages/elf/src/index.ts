export { fileOf, piecesOf } from './file.js';
export { type ObjectFormat, Reference } from './format.js';
export { ObjectWriter } from './object-writer.js';
export { type ElfObject, ObjectError, type ObjectSection, type ObjectSymbol, type Relocation } from './object.js';
export type { Label, ObjectPart, Place } from './recording.js';
export { type Group, type Section, SectionFlag, SectionType } from './section.js';
export { TextWriter } from './text-writer.js';
export type { Binding, Handling, Visibility, Writer } from './writer.js';
