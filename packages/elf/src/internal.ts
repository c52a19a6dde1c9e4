// For the other packages of Placement alone: any release may change these.
export { signedLeb128, unsignedLeb128 } from './bytes.js';
export { FrameEncoding } from './call-frames.js';
export { quoteName } from './quoting.js';
export { keyOf } from './section.js';
export { HERE, LineFlag } from './writer.js';
