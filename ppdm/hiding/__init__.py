"""Problems, drafts, and the algorithms that solve the one by editing the other."""

import ppdm.hiding.algorithms  # noqa: F401  (fills the catalogue)
