"""Linear models: from rows to cross-products, and from cross-products to weights."""
