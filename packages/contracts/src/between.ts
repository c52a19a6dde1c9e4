/** The numbers from `first` up to `end`, for code that is not hot. */
export function between(first: number, end: number): number[] {
  const numbers: number[] = [];
  for (let next = first; next < end; next++) numbers.push(next);
  return numbers;
}
