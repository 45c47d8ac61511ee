"""Which names a cell reads and writes, as far as its text shows."""

import ast
import dis
import functools
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager

READING = "LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS", "DELETE_NAME"
WRITING = "STORE_NAME", "DELETE_NAME", "STORE_GLOBAL", "DELETE_GLOBAL"
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda
CERTAIN = ast.Assign, ast.Import, ast.ImportFrom, *DEFINITIONS  # to bind their names
# With one of these, code can reach a name that it does not spell out. Magics call the first.
INDIRECT = {"get_ipython", "globals", "locals", "vars", "dir", "eval", "exec"}


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)  # before the cell is sure to have written them
    later: set[str] = field(default_factory=set)  # read by its functions, whenever they are called
    writes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)  # as in x[0] = 1, x += 1 or x.append(1)
    definitions: set[str] = field(default_factory=set)  # its functions and classes, in full
    valid: bool = True


@functools.lru_cache(maxsize=512)
def names_in(code: str) -> Names:
    found = Names()
    try:
        with warnings.catch_warnings(action="ignore"):  # running the cell will show them
            tree = ast.parse(TransformerManager().transform_cell(code))
            follow(tree.body, set(), found)
    except Exception:  # running the cell will report it
        return Names(writes=seemingly_assigned(code), valid=False)
    for node in ast.walk(tree):
        match node:
            case ast.alias(name="*"):
                found.reads.add("globals")
            case ast.alias():
                found.imports.add(node.asname or node.name.partition(".")[0])
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                found.alters |= owner(node)
            case ast.AugAssign(target=part) | ast.Expr(ast.Call(ast.Attribute() as part)):
                found.alters |= owner(part)
            case _ if isinstance(node, DEFINITIONS):
                found.definitions.add(ast.dump(node))
    if found.reads & INDIRECT:
        found.reads |= set(re.findall(r"\w+", code))
        found.writes |= seemingly_assigned(code)
    return found


def follow(statements: list[ast.stmt], bound: set[str], found: Names) -> None:
    """Add the statements' names to `found`. `bound` is what the cell has surely written so far."""
    for statement in statements:
        if isinstance(statement, ast.For | ast.If | ast.While):
            inside = set(bound)  # the body may never run, so what it binds stays in it
            head: ast.stmt
            if isinstance(statement, ast.For):
                head = ast.Assign([statement.target], statement.iter)
            else:
                head = ast.Expr(statement.test)
            follow([head, *statement.body], inside, found)
            follow(statement.orelse, set(bound), found)
            continue
        code, parts = compiled(statement), list(ast.walk(statement))
        later = {name for inner in inner_code(code) for name in used(inner, READING + WRITING[2:])}
        written = used(code, WRITING)
        found.reads |= (used(code, READING) | later) - bound
        found.writes |= written
        # A comprehension is over when its statement is.
        if any(isinstance(node, (*DEFINITIONS, ast.GeneratorExp)) for node in parts):
            found.later |= later
        if isinstance(statement, CERTAIN):
            bound |= written - {part.target.id for part in parts if isinstance(part, ast.NamedExpr)}


def compiled(statement: ast.stmt) -> CodeType:
    loop = ast.While(ast.Constant(True), [statement], [])  # or a `break` in it would be refused
    module = ast.fix_missing_locations(ast.Module([loop], []))
    return compile(module, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


def used(code: CodeType, operations: tuple[str, ...]) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def inner_code(code: CodeType) -> Iterator[CodeType]:
    """The functions, classes and comprehensions that are written in `code`, at any depth."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from inner_code(constant)


def owner(node: ast.expr) -> set[str]:
    """The x of x.a[0].b, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def seemingly_assigned(code: str) -> set[str]:
    """For code that is not plain Python."""
    return set(map("".join, re.findall(r"^(?:def|class) +(\w+)|^(\w+) *=", code, re.M)))
