export { allocationCost, type AllocationCost } from './allocation-cost.js';
export { Price } from './price.js';
