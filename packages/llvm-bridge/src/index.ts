export { BridgeError } from './errors.js';
export { llcArguments, type LlcStage, LLVM_VERSION, type LlvmAllocator, tripleOf } from './llc-arguments.js';
export { type CarriedFunction, type MachineModule, readMachineIr, type RefusedFunction } from './machine-module.js';
export { LLVM_TARGETS, type LlvmTarget } from './targets/targets.js';
