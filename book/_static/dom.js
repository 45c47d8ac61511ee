/** A new element. Text among its children stays text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function bookButton(text, onclick) {
  return element("button", { className: "book-button", type: "button", onclick }, text);
}

/** Hand the reader a text as a download. */
function saveFile(download, text, type) {
  element("a", { href: URL.createObjectURL(new Blob([text], { type })), download }).click();
}
