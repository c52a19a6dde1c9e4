export type { Additions, Written } from './additions.js';
export { ModuleAssembly } from './module-assembly.js';
export { printFunction, type TableForm } from './print-function.js';
export type { ObjectProperty } from './property-note.js';
export { type SectionChoices, withSections } from './separate-sections.js';
