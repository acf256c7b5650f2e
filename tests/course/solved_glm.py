"""Answers to glm, which a model wrote from the student's notebook alone, before any check."""

BY_HAND = {
    "quadratic_features": """
def quadratic_features(Z):
    n, p = Z.shape
    columns = [np.ones(n)] + [Z[:, j] for j in range(p)]
    for i in range(p):
        for j in range(i, p):
            columns.append(Z[:, i] * Z[:, j])
    return np.column_stack(columns)
""",
    "spline_basis": """
def spline_basis(x, knots):
    powers = [x**d for d in range(4)]
    return np.column_stack(powers + [np.maximum(x - knot, 0) ** 3 for knot in knots])
""",
    "new_probability": """
odds = 0.15 / 0.85 * np.exp(0.8 * 2)
new_probability = odds / (1 + odds)
""",
    "logistic_loglik": """
def logistic_loglik(X, y, b):
    p = 1 / (1 + np.exp(-X @ b))
    return np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))
""",
    "logistic_step": """
def logistic_step(X, y, b):
    p = 1 / (1 + np.exp(-X @ b))
    W = np.diag(p * (1 - p))
    return b + np.linalg.inv(X.T @ W @ X) @ X.T @ (y - p)
""",
    "logistic_fit": """
def logistic_fit(X, y):
    b = np.zeros(X.shape[1])
    for _ in range(50):
        new = logistic_step(X, y, b)
        if np.max(np.abs(new - b)) < 1e-8:
            break
        b = new
    return new
""",
    "poisson_step": """
def poisson_step(X, y, offset, b):
    mu = np.exp(offset + X @ b)
    return b + np.linalg.solve(X.T @ np.diag(mu) @ X, X.T @ (y - mu))
""",
    "poisson_fit": """
def poisson_fit(X, y, offset):
    b = np.zeros(X.shape[1])
    b[0] = np.log(y.sum() / np.exp(offset).sum())
    for _ in range(50):
        old, b = b, poisson_step(X, y, offset, b)
        if np.abs(b - old).max() < 1e-8:
            break
    return b
""",
    "poisson_deviance": """
def poisson_deviance(y, mu):
    total = 0
    for count, mean in zip(y, mu):
        if count > 0:
            total += count * np.log(count / mean)
        total -= count - mean
    return 2 * total
""",
    "exponential_fit": """
def exponential_fit(X, y):
    b = np.zeros(X.shape[1])
    b[0] = np.log(y.mean())
    for _ in range(50):
        ratio = y / np.exp(X @ b)
        step = np.linalg.solve(X.T @ np.diag(ratio) @ X, X.T @ (ratio - 1))
        b += step
        if np.abs(step).max() < 1e-8:
            break
    return b
""",
}

LIBRARIES = {
    "quadratic_features": """
from sklearn.preprocessing import PolynomialFeatures
def quadratic_features(Z):
    return PolynomialFeatures(2).fit_transform(Z)
""",
    "spline_basis": """
def spline_basis(x, knots):
    cubes = np.clip(np.subtract.outer(x, knots), 0, None) ** 3
    return np.hstack([np.vander(x, 4, increasing=True), cubes])
""",
    "new_probability": """
from scipy.special import expit, logit
new_probability = expit(logit(0.15) + 1.6)
""",
    "logistic_loglik": """
from sklearn.metrics import log_loss
def logistic_loglik(X, y, b):
    return -log_loss(y, expit(X @ b), normalize=False, labels=[0, 1])
""",
    "logistic_step": """
import statsmodels.api as sm
def logistic_step(X, y, b):
    model = sm.Logit(y, X)
    return b - np.linalg.solve(model.hessian(b), model.score(b))
""",
    "logistic_fit": """
def logistic_fit(X, y):
    return sm.Logit(y, X).fit(disp=0).params
""",
    "poisson_step": """
def poisson_step(X, y, offset, b):
    mu = np.exp(offset + X @ b)
    return sm.WLS(X @ b + (y - mu) / mu, X, weights=mu).fit().params
""",
    "poisson_fit": """
def poisson_fit(X, y, offset):
    return sm.GLM(y, X, family=sm.families.Poisson(), offset=offset).fit().params
""",
    "poisson_deviance": """
from sklearn.metrics import mean_poisson_deviance
def poisson_deviance(y, mu):
    return len(y) * mean_poisson_deviance(y, mu)
""",
    "exponential_fit": """
def exponential_fit(X, y):
    return sm.GLM(y, X, family=sm.families.Gamma(sm.families.links.Log())).fit().params
""",
}

# General optimisers at their default settings, with results as tables, lists and columns.
OTHER_SHAPES = {
    "quadratic_features": """
from itertools import combinations_with_replacement
def quadratic_features(Z):
    table = pd.DataFrame(Z).add_prefix("z")
    for a, b in combinations_with_replacement(list(table), 2):
        table[a + b] = table[a] * table[b]
    table.insert(0, "one", 1)
    return table
""",
    "spline_basis": """
def spline_basis(x, knots):
    return [[1, v, v**2, v**3] + [max(v - knot, 0) ** 3 for knot in knots] for v in x]
""",
    "new_probability": "new_probability = 0.466",
    "logistic_loglik": """
from scipy import optimize, special, stats
def logistic_loglik(X, y, b):
    return stats.bernoulli.logpmf(y, special.expit(X @ b)).sum()
""",
    "logistic_step": """
def logistic_step(X, y, b):
    b, y = b.reshape(-1, 1), y.reshape(-1, 1)
    p = special.expit(X @ b)
    return b + np.linalg.solve(X.T @ (p * (1 - p) * X), X.T @ (y - p))
""",
    "logistic_fit": """
from sklearn.linear_model import LogisticRegression
def logistic_fit(X, y):
    model = LogisticRegression(C=np.inf, fit_intercept=False, max_iter=1000)
    return model.fit(X, y).coef_
""",
    "poisson_step": """
def poisson_step(X, y, offset, b):
    mu = np.exp(offset + X @ b)
    return list(b + np.linalg.pinv((X.T * mu) @ X) @ X.T @ (y - mu))
""",
    "poisson_fit": """
from sklearn.linear_model import PoissonRegressor
def poisson_fit(X, y, offset):
    t = np.exp(offset)
    model = PoissonRegressor(alpha=0, fit_intercept=False).fit(X, y / t, sample_weight=t)
    return pd.Series(model.coef_)
""",
    "poisson_deviance": """
def poisson_deviance(y, mu):
    return 2 * (stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu)).sum()
""",
    "exponential_fit": """
def exponential_fit(X, y):
    start = [np.log(y.mean())] + [0] * (X.shape[1] - 1)
    return optimize.minimize(lambda b: np.sum(X @ b + y * np.exp(-X @ b)), start).x.tolist()
""",
}

STYLES = {"by_hand": BY_HAND, "libraries": LIBRARIES, "other_shapes": OTHER_SHAPES}
