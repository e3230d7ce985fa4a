"""A contract for `lint-imports`: no module imports itself by way of others.

Its own `acyclic_siblings` compares whole folders. Those of engines/ use each other by design, and
leaving them out would hide a circle between two of their modules.
"""

from graphlib import CycleError, TopologicalSorter

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class NoCircles(Contract):
    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        # janlp/__init__.py names every public module for type checkers, and imports none.
        modules = graph.modules - {"janlp"}
        imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"circle": error.args[1][::-1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check: ContractCheck) -> None:
        output.print_error(" -> ".join(check.metadata["circle"]))
