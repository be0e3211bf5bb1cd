export function Growth() {
  return null;
}
