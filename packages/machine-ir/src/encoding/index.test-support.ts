/** For the tests of each target's encoder. It is no part of the published package. */
export { assemble, compareWithAssembler, randomImmediate } from './assembler.test-support.js';
export { each, findRows } from './find-rows.test-support.js';
