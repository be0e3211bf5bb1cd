export function Upkeep() {
  return null;
}
