export function alignUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}
