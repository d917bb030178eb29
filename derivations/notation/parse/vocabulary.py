"""The words of the language, other than the built-ins of `operators`."""

KEYWORDS = ("let", "given", "define", "suppose", "lemma")
RELATIONS = ("=", "<", "<=", ">", ">=", "propto")
PREDICATES = ("invertible", "diagonal")
ENTRIES = ("real", "positive", "nonnegative", "probability", "integer", "count", "size", "binary")
FORMS = {"vector": 1, "simplex": 1, "matrix": 2, "symmetric": 1, "posdef": 1}
RESERVED = (*KEYWORDS, "pi", "oo", "True")
INFINITIES = ("oo", "inf", "Inf", "infty", "infinity", "Infinity")
TRUTHS = ("True", "true", "otherwise", "else")
