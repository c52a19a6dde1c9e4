export function between(first: number, end: number): number[] {
  return Array.from({ length: end - first }, (_, index) => first + index);
}
