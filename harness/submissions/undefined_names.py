"""Find the names that a method uses and never defines, also in code that no check reaches."""

import ast

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedLocal, UndefinedName

from harness.methods import Method
from harness.methods.source_files import imported_files


def undefined_names(method: Method) -> list[str]:
    """One sentence for each, in the method's file and the helpers that it imports."""
    if method.origin not in ("file", "submission"):
        return []
    faults = []
    for path in (each for each in imported_files(method.source) if each.suffix == ".py"):
        name = path.relative_to(method.source.parent).as_posix()
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError) as error:
            faults.append(f"{name} is not valid Python ({error}).")
            continue
        faults += [
            f"Line {found.lineno} of {name} would raise a NameError: {found.message_args[0]} is "
            "not defined."
            for found in Checker(_without_annotations(tree), str(path)).messages
            if isinstance(found, UndefinedName | UndefinedLocal)
        ]
    return faults


def _without_annotations(tree: ast.Module) -> ast.Module:
    """An annotation is either never evaluated, or fails as soon as the file is loaded."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.copy_location(ast.Constant(None), node)
    return tree
