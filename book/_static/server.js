// `nnchapter serve` puts its token in the first address. It is no part of the reader's work.
var bookServer = (() => {
  const TOKEN = "nnchapter-token", address = new URL(location);
  let token = address.hostname === "127.0.0.1" ? address.searchParams.get("token") : null;
  try {
    if (token) {
      localStorage.setItem(TOKEN, token);
      address.searchParams.delete("token");
      history.replaceState(null, "", address);
    }
    token = null;
  } catch {
    // With no storage, the token travels from page to page in the links.
    for (const link of token ? document.links : []) {
      if (link.origin === location.origin) link.search = location.search;
    }
  }

  return {
    token() {
      try {
        return token ?? localStorage.getItem(TOKEN);
      } catch {
        return null;
      }
    },
    forgetToken(refused) {
      if (token) token = null;
      else if (this.token() === refused) localStorage.removeItem(TOKEN);
    },
  };
})();
