export { importLlvm } from './import-llvm.js';
export type { ImportRequest } from './request.js';
