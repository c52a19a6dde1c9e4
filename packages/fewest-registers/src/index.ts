export { allocateFewest, type FewestCode, type FewestRequest, type FewestResult } from './allocate-fewest.js';
export { fewestRegisters } from './fewest-registers.js';
export type { ClassSizes } from './virtual-machine.js';
