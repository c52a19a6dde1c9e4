export { createGreedy, greedy } from './greedy.js';
export { DEFAULTS as GREEDY_DEFAULTS, type GreedyOptions } from './options.js';
