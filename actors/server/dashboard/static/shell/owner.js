// The key that opens Settings. It arrives in a cookie, and moves to storage that no other port sees.

const NAME = `kin_owner_${location.port || 0}`;

const handed = document.cookie.split("; ").find((cookie) => cookie.startsWith(`${NAME}=`));
if (handed) {
  localStorage.setItem(NAME, handed.slice(NAME.length + 1));
  document.cookie = `${NAME}=; path=/; max-age=0`;
}

/** `call` sends it. So must a `fetch` of a route that is marked `OwnerOnly`. */
export const ownerHeader = () => ({ "Kin-Owner": localStorage.getItem(NAME) ?? "" });
