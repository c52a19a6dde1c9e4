/** The least size of the guard below a stack. No function leaves a gap so large untouched. */
export const PROBE_INTERVAL = 4096;
