/** The least size of the guard below a stack. A function with `probeStack` leaves no gap so large untouched. */
export const PROBE_INTERVAL = 4096;
