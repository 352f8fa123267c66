"""One SVM. scikit-learn fits it; it is then kept, and predicts, as plain arrays that a checkpoint can hold."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR, LinearSVC

Kernel = Literal["linear", "rbf"]


@dataclass(frozen=True)
class Machine:
    weights: np.ndarray
    """One for each feature if it is linear, or else for each support vector."""
    bias: float
    support: np.ndarray
    """Empty if it is linear."""
    gamma: float

    def margins(self, features: np.ndarray) -> np.ndarray:
        """Above zero for a row that it labels True."""
        basis = rbf_kernel(features, self.support, gamma=self.gamma) if len(self.support) else features
        return basis @ self.weights + self.bias


def fit_machine(features: np.ndarray, labels: np.ndarray, kernel: Kernel, bias: bool = True) -> Machine:
    """Both labels must occur. Without `bias`, a linear SVM gives opposite rows opposite margins."""
    # Without a random_state, both estimators would draw from NumPy's global generator.
    if kernel == "linear":
        svm = LinearSVC(dual=False, tol=1e-3, fit_intercept=bias, random_state=0).fit(features, labels)
        return Machine(svm.coef_[0], float(np.sum(svm.intercept_)), np.empty((0, 0)), 0.0)
    gamma = 1 / (features.var(axis=0).sum() or 1.0)
    svm = SVC(gamma=gamma, random_state=0).fit(features, labels)
    return Machine(svm.dual_coef_[0], float(svm.intercept_[0]), svm.support_vectors_, float(gamma))


def fit_on_likeness(alike: np.ndarray, targets: np.ndarray, features: int, bias: bool) -> Machine:
    """A regression, given how alike each two rows are.

    The machine is linear in `features` likenesses, of which the last are those to these rows.
    """
    svm = SVR(kernel="precomputed", C=2, tol=0.1).fit(alike, targets)
    weights = np.zeros(features)
    weights[features - len(targets) + svm.support_] = svm.dual_coef_[0]
    return Machine(weights, float(svm.intercept_[0] * bias), np.empty((0, 0)), 0.0)
