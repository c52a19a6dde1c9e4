export { frequencyWeights, loopWeights, useCounts } from './weights.js';
export { findLoops, type Loops } from './loops.js';
