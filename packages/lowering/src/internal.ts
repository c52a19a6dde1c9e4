// For the other packages of Placement alone: any release may change these.
export { frameAddressesOf } from './debug/frame-addresses.js';
export { operandOf } from './debug/places.js';
export { checkLoweringOptions } from './passes/check-options.js';
