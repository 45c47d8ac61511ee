/** A new element. Text among its children stays text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function bookButton(text, onclick) {
  return element("button", { className: "book-button", type: "button", onclick }, text);
}
