"""One spelling for all the ways of writing a formula in TeX that render alike.

To call two formulas equal when they are not is the worst mistake, so what is not understood is compared as written.
"""

from .canonical import canonical_tex, is_readable

__all__ = ["canonical_tex", "is_readable"]
