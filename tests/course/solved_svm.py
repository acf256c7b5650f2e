"""Answers to svm, which a model wrote from the student's notebook alone, before any check."""

BY_HAND = {
    "margin": """
def margin(Z, y, b, w):
    return np.min(y * (b + Z @ w)) / np.linalg.norm(w)
""",
    "score_by_hand": "score_by_hand = (10.5 - 4.5) / 1.5",
    "hard_margin": """
from scipy.optimize import minimize
def hard_margin(Z, y):
    result = minimize(
        lambda v: 0.5 * v[1:] @ v[1:],
        x0=np.zeros(Z.shape[1] + 1),
        constraints={"type": "ineq", "fun": lambda v: y * (v[0] + Z @ v[1:]) - 1},
        method="SLSQP",
    )
    return result.x[0], result.x[1:]
""",
    "slacks": """
def slacks(Z, y, b, w):
    return np.maximum(0, 1 - y * (b + Z @ w))
""",
    "soft_margin": """
def soft_margin(Z, y, C):
    n, p = Z.shape
    def cost(v):
        return 0.5 * np.sum(v[1 : p + 1] ** 2) + C * np.sum(v[p + 1 :])
    def rules(v):
        b, w, xi = v[0], v[1 : p + 1], v[p + 1 :]
        return np.concatenate([y * (b + Z @ w) - 1 + xi, xi])
    v = minimize(cost, x0=np.zeros(1 + p + n), constraints={"type": "ineq", "fun": rules},
                 method="SLSQP", options={"maxiter": 1000}).x
    return v[0], v[1 : p + 1]
""",
    "quadratic_map": """
def quadratic_map(Z):
    a, b, s = Z[:, 0], Z[:, 1], np.sqrt(2)
    return np.column_stack([np.ones(len(Z)), s * a, s * b, a**2, b**2, s * a * b])
""",
    "gaussian_kernel": """
def gaussian_kernel(A, B, gamma):
    K = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            K[i, j] = np.exp(-gamma * np.sum((A[i] - B[j]) ** 2))
    return K
""",
    "eps_loss": """
def eps_loss(y, fitted, eps):
    return np.sum(np.maximum(np.abs(y - fitted) - eps, 0))
""",
    "svr_fit": """
def svr_fit(Z, y, C, eps):
    n, p = Z.shape
    def cost(v):
        return 0.5 * np.sum(v[1 : p + 1] ** 2) + C * np.sum(v[p + 1 :])
    def rules(v):
        r = y - v[0] - Z @ v[1 : p + 1]
        above, below = v[p + 1 : p + 1 + n], v[p + 1 + n :]
        return np.concatenate([eps + above - r, r + eps + below, above, below])
    v = minimize(cost, x0=np.zeros(1 + p + 2 * n), constraints={"type": "ineq", "fun": rules},
                 method="SLSQP", options={"maxiter": 1000}).x
    return v[0], v[1 : p + 1]
""",
}

LIBRARIES = {
    "margin": """
from scipy import linalg
def margin(Z, y, b, w):
    scores = Z.dot(w) + b
    distances = np.abs(scores) / linalg.norm(w)
    return np.where(np.sign(scores) == y, distances, -distances).min()
""",
    "score_by_hand": """
from sklearn.svm import SVC, SVR
line = SVC(kernel="linear", C=1e6).fit([[1], [2], [3], [6], [9], [10]], [-1, -1, -1, 1, 1, 1])
score_by_hand = line.decision_function([[10.5]])
""",
    "hard_margin": """
def hard_margin(Z, y):
    model = SVC(kernel="linear", C=1e6).fit(Z, y)
    return model.intercept_[0], model.coef_[0]
""",
    "slacks": """
def slacks(Z, y, b, w):
    return (1 - y * (Z @ w + b)).clip(min=0)
""",
    "soft_margin": """
def soft_margin(Z, y, C):
    model = SVC(kernel="linear", C=C).fit(Z, y)
    return model.intercept_, model.coef_
""",
    "quadratic_map": """
from sklearn.preprocessing import PolynomialFeatures
def quadratic_map(Z):
    return PolynomialFeatures(2).fit_transform(Z) * np.sqrt([1, 2, 2, 1, 2, 1])
""",
    "gaussian_kernel": """
from sklearn.metrics.pairwise import rbf_kernel
def gaussian_kernel(A, B, gamma):
    return rbf_kernel(A, B, gamma=gamma)
""",
    "eps_loss": """
def eps_loss(y, fitted, eps):
    return (pd.Series(y - fitted).abs() - eps).clip(lower=0).sum()
""",
    "svr_fit": """
def svr_fit(Z, y, C, eps):
    model = SVR(kernel="linear", C=C, epsilon=eps).fit(Z, y)
    return model.intercept_, model.coef_
""",
}

# Other ways to call the solver, with results as lists, Series and tables.
OTHER_SHAPES = {
    "margin": """
def margin(Z, y, b, w):
    return min(label * (b + z @ w) / sum(w**2) ** 0.5 for z, label in zip(Z, y))
""",
    "score_by_hand": "score_by_hand = 4",
    "hard_margin": """
from scipy.optimize import LinearConstraint, minimize
def hard_margin(Z, y):
    A = y[:, None] * np.column_stack([Z, np.ones(len(y))])
    v = minimize(lambda v: np.linalg.norm(v[:-1]) ** 2 / 2, np.ones(A.shape[1]),
                 constraints=LinearConstraint(A, lb=1)).x
    return [v[-1], list(v[:-1])]
""",
    "slacks": """
def slacks(Z, y, b, w):
    return [max(0, 1 - label * (b + z @ w)) for z, label in zip(Z, y)]
""",
    "soft_margin": """
def soft_margin(Z, y, C):
    n, p = Z.shape
    A = np.column_stack([y, y[:, None] * Z, np.eye(n)])
    v = minimize(lambda v: v[1 : p + 1] @ v[1 : p + 1] / 2 + C * v[p + 1 :].sum(),
                 np.ones(1 + p + n), bounds=[(None, None)] * (1 + p) + [(0, None)] * n,
                 constraints=LinearConstraint(A, lb=1), options={"maxiter": 1000}).x
    return v[0], pd.Series(v[1 : p + 1])
""",
    "quadratic_map": """
def quadratic_map(Z):
    return [[a * a, b * b, 2**0.5 * a * b, 2**0.5 * a, 2**0.5 * b, 1] for a, b in Z]
""",
    "gaussian_kernel": """
from scipy.spatial.distance import cdist
def gaussian_kernel(A, B, gamma):
    return pd.DataFrame(np.exp(-gamma * cdist(A, B, "sqeuclidean")))
""",
    "eps_loss": """
def eps_loss(y, fitted, eps):
    return sum(abs(r) - eps for r in y - fitted if abs(r) > eps)
""",
    "svr_fit": """
def svr_fit(Z, y, C, eps):
    n, p = Z.shape
    rules = [
        {"type": "ineq", "fun": lambda v: eps + v[p + 1 :] - (y - v[0] - Z @ v[1 : p + 1])},
        {"type": "ineq", "fun": lambda v: eps + v[p + 1 :] + (y - v[0] - Z @ v[1 : p + 1])},
        {"type": "ineq", "fun": lambda v: v[p + 1 :]},
    ]
    v = minimize(lambda v: v[1 : p + 1] @ v[1 : p + 1] / 2 + C * v[p + 1 :].sum(),
                 np.zeros(1 + p + n), constraints=rules, options={"maxiter": 1000}).x
    return v[0], v[1 : p + 1].reshape(-1, 1)
""",
}

STYLES = {"by_hand": BY_HAND, "libraries": LIBRARIES, "other_shapes": OTHER_SHAPES}
