export function Bond() {
  return null;
}
