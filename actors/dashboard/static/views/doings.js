export function Doings() {
  return null;
}
