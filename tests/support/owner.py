"""HTTP as a signed-in browser makes it."""

from actors.server.http.guard import OWNER_COOKIE, OWNER_HEADER


def sign_in(web, kin):
    """Gives an httpx client the token's cookie and the owner's key, as the page takes them."""
    web.get(kin.call("dashboard.open")["url"])
    [name] = (name for name in web.cookies if name.startswith(OWNER_COOKIE))
    web.headers[OWNER_HEADER] = web.cookies.pop(name)
    return web
