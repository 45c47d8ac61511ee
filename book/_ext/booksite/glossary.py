"""Links a chapter's first use of each term to the glossary, and each entry to its definitions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

# These have an everyday or a second meaning, so they link only where bold marks their definition.
AMBIGUOUS = {
    *("Accuracy", "Beat", "Category", "Centring", "Class", "Clustering", "Complete", "Consistent"),
    *("Elbow", "Evidence", "Gain", "Hidden", "Inside", "Label", "learning", "Loss", "Match"),
    *("Mean", "Overlap", "Pass", "Patience", "Pattern", "Precision", "Prior", "Recall", "Regret"),
    *("Regular", "Reset", "Score", "Singular", "Size", "Stack", "Strip", "Threshold", "Training"),
    "Weight",
}
# The ending of a name, and what may take its place: a plural, or the forms of its verb.
ENDINGS = {
    "isation": "is(?:ations?|e[sd]?|ing)",
    "ation": "at(?:ions?|e[sd]?|ing)",
    "itting": "it(?:ting|ted|s)?",
    "ing": "(?:ing|e[sdr]?|s)?",
    "y": "(?:y|ies)",
    "s": "s(?:es)?",
    "": "s?",
}
NOT_PROSE = (nodes.Titular, nodes.FixedTextElement, nodes.literal, nodes.math, nodes.Referential)


@dataclass(frozen=True)
class Term:
    heading: str
    page: str
    anchor: str

    @property
    def names(self) -> list[str]:
        """A heading gives further names after a comma, or in brackets."""
        return re.split(r", | \(", self.heading.removesuffix(")"))


def spellings(name: str) -> str:
    if name.isupper():
        return f"(?-i:{re.escape(name)})"  # UP is not up
    ending = next(filter(name.endswith, ENDINGS))
    stem = re.escape(name.removesuffix(ending)).replace(r"\ ", r"\s+")
    return re.sub("['’]", "['’]", stem) + ENDINGS[ending]


class Glossary:
    def __init__(self, terms: list[Term]) -> None:
        self.terms = {name: term for term in terms for name in term.names}
        # The longest first, so that "weight decay" is no use of "weight".
        self.names = sorted(self.terms, key=len, reverse=True)
        choices = "|".join(f"({spellings(name)})" for name in self.names) or "(?!)"
        self.pattern = re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])", re.IGNORECASE)

    def name(self, match: Any) -> str:
        return str(self.names[match.lastindex - 1])

    def uses(self, text: str) -> Iterator[tuple[re.Match[str], Term]]:
        for match in self.pattern.finditer(text):
            if self.name(match) not in AMBIGUOUS:
                yield match, self.terms[self.name(match)]

    def definitions(self, doctree: nodes.document) -> dict[nodes.strong, tuple[Term, str]]:
        """Each bold name, with its term and an anchor for it."""
        found: dict[nodes.strong, tuple[Term, str]] = {}
        for bold in doctree.findall(nodes.strong):
            # The name may run on after the bold, as in "**deep** network".
            after = "".join(node.astext() for node in bold.parent[bold.parent.index(bold) :])
            match = self.pattern.match(after)
            if match and match.end() >= len(bold.astext()) and not within(bold, "solution"):
                term = self.terms[self.name(match)]
                count = 1 + sum(term == other for other, _ in found.values())
                found[bold] = term, f"{nodes.make_id(term.names[0])}-defined-{count}"
        return found


def terms_of(env: BuildEnvironment) -> list[Term]:
    objects = sorted(env.domaindata["std"]["objects"].items())
    return [Term(name, *place) for (kind, name), place in objects if kind == "term"]


def holders(node: nodes.Node) -> Iterator[Any]:
    while (node := node.parent) is not None:
        yield node


def within(node: nodes.Node, *kinds: str) -> bool:
    """Whether something around the node has one of these tags or classes."""
    return any({holder.tagname, *holder["classes"]} & {*kinds} for holder in holders(node))


def join_lines(doctree: nodes.document) -> None:
    """Each line of the source is a node of its own, and a name may run over two."""
    for element in doctree.findall(nodes.TextElement):
        for i in range(len(element) - 1, 0, -1):
            if isinstance(element[i - 1], nodes.Text) and isinstance(element[i], nodes.Text):
                element[i - 1 : i + 1] = [nodes.Text(f"{element[i - 1]}{element[i]}")]


def is_prose(text: nodes.Text) -> bool:
    marked = any(isinstance(holder, NOT_PROSE) for holder in holders(text))
    return not marked and not within(text, "cell", "option", "dropdown_title")


def link_first_uses(
    app: Sphinx, doctree: nodes.document, docname: str, glossary: Glossary, defined: dict[Any, Any]
) -> None:
    linked: set[tuple[Term, bool]] = set()
    join_lines(doctree)
    for text in list(filter(is_prose, doctree.findall(nodes.Text))):
        uses = [(*match.span(), term) for match, term in glossary.uses(text)]
        if within(text, "strong"):  # a definition, or else a run-in heading
            uses = [(0, len(text), defined[text.parent][0])] if text.parent in defined else []
        # A reader may never open a fold, so a link in one does not count for the open text.
        folded = within(text, "dropdown_main", "hint", "solution")
        pieces: list[nodes.Node] = []
        done = 0
        for start, end, term in uses:
            if linked.isdisjoint({(term, False), (term, folded)}):
                linked.add((term, folded))
                words = nodes.Text(text[start:end])
                link = make_refnode(app.builder, docname, term.page, term.anchor, words)
                link["classes"].append("term")
                pieces += [nodes.Text(text[done:start]), link]
                done = end
        if pieces:
            # By identity: `replace` would take the first text that reads the same.
            i = next(i for i, child in enumerate(text.parent.children) if child is text)
            text.parent[i : i + 1] = [*pieces, nodes.Text(text[done:])]


def section_name(env: BuildEnvironment, page: str, node: nodes.Node) -> str:
    if page == env.config.root_doc:
        return "the introduction"
    numbers = env.toc_secnumbers[page]
    anchors = (f"#{h['ids'][0]}" for h in holders(node) if isinstance(h, nodes.section))
    number = next((numbers[anchor] for anchor in anchors if anchor in numbers), numbers[""])
    return f"{'section' if number[1:] else 'chapter'}\xa0{'.'.join(map(str, number))}"


def link_back(app: Sphinx, doctree: nodes.document, docname: str, glossary: Glossary) -> None:
    places: dict[str, dict[str, tuple[str, str]]] = {}
    for page in defining_pages(app.env):
        for bold, (term, anchor) in glossary.definitions(app.env.get_doctree(page)).items():
            name = section_name(app.env, page, bold)
            places.setdefault(term.anchor, {}).setdefault(name, (page, anchor))
    for heading in doctree.findall(nodes.term):
        links: list[nodes.Node] = []
        for name, (page, anchor) in places.get("".join(heading["ids"]), {}).items():
            words = nodes.inline(text=name, classes=["std-ref"])  # the PDF adds its page
            links += [nodes.Text(" and " if links else " Defined in ")]
            links += [make_refnode(app.builder, docname, page, anchor, words)]
        if links:
            note = nodes.inline("", "", *links, nodes.Text("."), classes=["defined-in"])
            heading.parent[-1][-1] += note  # type: ignore[index]


def defining_pages(env: BuildEnvironment) -> list[str]:
    """The introduction, and the chapters, which are the pages with numbers."""
    chapters = (page for page in env.collect_relations() if env.toc_secnumbers.get(page))
    return [env.config.root_doc, *chapters]


def link(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    terms = terms_of(app.env)
    glossary = Glossary(terms)
    if docname in defining_pages(app.env):
        defined = glossary.definitions(doctree)
        for bold, (_, anchor) in defined.items():
            bold["ids"].append(anchor)
        if docname != app.config.root_doc:
            link_first_uses(app, doctree, docname, glossary, defined)
    elif any(term.page == docname for term in terms):
        link_back(app, doctree, docname, glossary)


def outdated(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """The glossary depends on every chapter, and the chapters on the names that they link."""
    terms = terms_of(env)
    names = [repr(terms), Glossary(terms).pattern.pattern, sorted(AMBIGUOUS)]
    changed = getattr(env, "linked_names", None) != names
    env.linked_names = names  # type: ignore[attr-defined]
    return sorted(env.found_docs if changed else {term.page for term in terms})
