// A downloaded notebook installs the package from this site, whose address only the browser knows.
// Without this script the link still works, and the notebook asks for the address.
document.querySelector(".btn-download-notebook")?.addEventListener("click", async (event) => {
  const address = new URL(event.currentTarget.href);
  if (address.protocol === "file:") return; // nothing can be fetched from there
  event.preventDefault();
  const response = await fetch(address, { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) return location.assign(address); // let the browser say what is wrong
  const site = new URL("..", address);
  const text = (await response.text()).replace("PASTE-THE-SITE-ADDRESS-HERE/", () => site.origin + site.pathname);
  saveFile(address.pathname.split("/").at(-1), text, "application/x-ipynb+json");
});
