export { importLlvm, readLlvm } from './import-llvm.js';
export type { ImportRequest } from './request.js';
