export type { Additions, Pooled, Written } from './additions.js';
export type { Notes } from './encode-lines.js';
export { type AssemblyOptions, ModuleAssembly } from './module-assembly.js';
export { printFunction, type TableForm } from './print-function.js';
export type { ObjectProperty } from './property-note.js';
export type { Outline } from './sections.js';
export { type SectionChoices, withSections } from './separate-sections.js';
export type { SymbolTable } from './symbol-table.js';
