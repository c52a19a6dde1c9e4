export { frequencyWeights, loopWeights, useCounts } from './weights.js';
