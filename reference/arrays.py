"""Names for arrays by their rank. The build strips annotations, so students never meet these."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
