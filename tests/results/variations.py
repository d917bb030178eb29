"""Proves a result that has no file in the book, such as one whose model a test has changed."""

from derivations import results
from derivations.check.library import Library
from derivations.results.verify import report_on


def verify_result(result):
    own = [lemma.chain for lemma in result.lemmas]
    library = Library(lambda id: own if id == result.id else results.chains(id))
    return report_on(result, library.checker(result.id))
