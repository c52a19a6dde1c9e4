/** The table of opcodes. It is the one place that knows a mnemonic, or what an instruction reads and writes. */
export * from './computing.js';
export * from './control.js';
export * from './floats.js';
export { type ByView, type ByViews, Factors, type Modifiable } from './forms.js';
export * from './memory.js';
