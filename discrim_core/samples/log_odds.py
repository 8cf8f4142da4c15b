"""A fitted logistic regression's coefficients, in the variables' own units."""

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.model.linear import LinearRule


def log_odds(rule: LinearRule, priors: Floats, reference: int = 0) -> Floats:
    """The coefficients of each class's log posterior odds against the class `reference`.

    Parameters
    ----------
    rule : LinearRule
    priors : ndarray of shape (g,)
        They move only the constants. With the sample proportions, those are the maximum-likelihood ones.
    reference : int

    Returns
    -------
    ndarray of shape (p + 1, g)
        A slope for each variable, and then the constant. The reference's column is 0.
    """
    slopes = rule.projection @ rule.means.T
    at_centre = rule.log_densities(rule.centre[None])[:, 0]
    coefficients = np.vstack([slopes, at_centre - rule.centre @ slopes + np.log(priors)])
    return np.asarray(coefficients - coefficients[:, [reference]])
