export { admissionMasks } from './masks.js';
export { RegisterMatrix } from './register-matrix.js';
export { buildInterferenceGraph, type InterferenceGraph } from './interference-graph.js';
export { overlap } from './overlap.js';
export { RegisterTimeline } from './register-timeline.js';
