/** For the tests of each target's encoder. It is no part of the published package. */
export { compareWithAssembler } from './compare.test-support.js';
export { each, findRows } from './find-rows.test-support.js';
export { assemble, takenOf } from './gnu-as.test-support.js';
export { randomImmediate } from './samples.test-support.js';
