"""Lines in; verdicts and messages out."""
