export { createGreedy, greedy } from './greedy.js';
export type { GreedyOptions } from './options.js';
