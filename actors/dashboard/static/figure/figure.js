export function Figure() {
  return null;
}
