"""Answers to shrinkage, which a model wrote from the student's notebook alone, before any check."""

# A step of a derivation stays on one line, as it was typed.
# ruff: noqa: E501

BY_HAND = {
    "best_subset": """
from itertools import combinations
def best_subset(Z, y, m):
    best, least = None, np.inf
    for columns in combinations(range(Z.shape[1]), m):
        X = np.column_stack([np.ones(len(y)), Z[:, columns]])
        rss = np.sum((y - X @ np.linalg.solve(X.T @ X, X.T @ y)) ** 2)
        if rss < least:
            best, least = columns, rss
    return best
""",
    "cv_summary": """
def cv_summary(errors):
    return errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(len(errors))
""",
    "one_se_rule": """
def one_se_rule(means, ses):
    best = np.argmin(means)
    return np.where(means <= means[best] + ses[best])[0][0]
""",
    "ridge": """
def ridge(Z, y, lam):
    Zc, yc = Z - Z.mean(axis=0), y - y.mean()
    b = np.linalg.inv(Zc.T @ Zc + lam * np.eye(Z.shape[1])) @ Zc.T @ yc
    return y.mean() - Z.mean(axis=0) @ b, b
""",
    "budget_penalty": "budget_penalty = 54 * 3.2 / np.sqrt(1.5) - 54",
    "ridge_proof": '''
ridge_proof = """
(y - X @ b).T @ (y - X @ b) + lambda * b.T @ b
= (r + X @ (b_hat - b)).T @ (r + X @ (b_hat - b)) + lambda * b.T @ b by def_r
= r.T @ r + 2 * (b_hat - b).T @ X.T @ r + (b_hat - b).T @ X.T @ X @ (b_hat - b) + lambda * b.T @ b by algebra
= r.T @ r + 2 * lambda * (b_hat - b).T @ b_hat + (b_hat - b).T @ X.T @ X @ (b_hat - b) + lambda * b.T @ b by ridge_equations
= r.T @ r + lambda * b_hat.T @ b_hat + (b_hat - b).T @ (X.T @ X + lambda * I) @ (b_hat - b) by algebra
"""
''',
    "ridge_fitted": """
def ridge_fitted(U, d, y, lam):
    return y.mean() + U @ (d**2 / (d**2 + lam) * (U.T @ (y - y.mean())))
""",
    "ridge_df": """
def ridge_df(Z, lam):
    U, d, Vt = np.linalg.svd(Z - Z.mean(axis=0))
    return np.sum(d**2 / (d**2 + lam))
""",
    "soft_threshold": """
def soft_threshold(v, t):
    return np.sign(v) * np.maximum(np.abs(v) - t, 0)
""",
    "lambda_max": """
def lambda_max(Z, y):
    return np.max(np.abs(Z.T @ (y - y.mean()))) / len(y)
""",
    "lasso": """
def lasso(Z, y, lam):
    n, p = Z.shape
    Zc, yc, b = Z - Z.mean(axis=0), y - y.mean(), np.zeros(p)
    while True:
        old = b.copy()
        for j in range(p):
            r = yc - np.delete(Zc, j, axis=1) @ np.delete(b, j)
            b[j] = soft_threshold(Zc[:, j] @ r / n, lam) / (Zc[:, j] @ Zc[:, j] / n)
        if np.max(np.abs(b - old)) < 1e-8:
            return y.mean() - Z.mean(axis=0) @ b, b
""",
}

LIBRARIES = {
    "best_subset": """
from itertools import combinations
import statsmodels.api as sm
def best_subset(Z, y, m):
    subsets = [list(one) for one in combinations(range(Z.shape[1]), m)]
    return min(subsets, key=lambda one: sm.OLS(y, sm.add_constant(Z[:, one])).fit().ssr)
""",
    "cv_summary": """
from scipy import stats
def cv_summary(errors):
    return np.mean(errors, 0), stats.sem(errors)
""",
    "one_se_rule": """
def one_se_rule(means, ses):
    table = pd.DataFrame({"mean": means, "se": ses})
    bar = table.loc[table["mean"].idxmin()].sum()
    return table.index[table["mean"] <= bar].min()
""",
    "ridge": """
from sklearn.linear_model import Lasso, Ridge
def ridge(Z, y, lam):
    model = Ridge(alpha=lam).fit(Z, y)
    return model.intercept_, model.coef_
""",
    "budget_penalty": """
from scipy.optimize import brentq
budget_penalty = brentq(lambda lam: (54 * 3.2 / (54 + lam)) ** 2 - 1.5, 0, 1000)
""",
    "ridge_proof": '''
ridge_proof = """
(y - X @ b).T @ (y - X @ b) + lambda * b.T @ b
= (y - X @ b_hat + X @ (b_hat - b))' @ (y - X @ b_hat + X @ (b_hat - b)) + lambda * b' @ b   by algebra
= r' @ r + r' @ X @ (b_hat - b) + (b_hat - b)' @ X' @ r + (b_hat - b)' @ X' @ X @ (b_hat - b) + lambda * b' @ b   by def_r
= r.T @ r + lambda * b_hat.T @ b_hat + (b_hat - b).T @ (X.T @ X + lambda * I) @ (b_hat - b)   by ridge_equations
"""
''',
    "ridge_fitted": """
def ridge_fitted(U, d, y, lam):
    return Ridge(alpha=lam).fit(U * d, y).predict(U * d)
""",
    "ridge_df": """
from scipy import linalg
def ridge_df(Z, lam):
    Zc = Z - Z.mean(axis=0)
    return np.trace(Zc @ linalg.solve(Zc.T @ Zc + lam * np.eye(Z.shape[1]), Zc.T))
""",
    "soft_threshold": """
def soft_threshold(v, t):
    return v - np.clip(v, -t, t)
""",
    "lambda_max": """
from sklearn.linear_model import lasso_path
def lambda_max(Z, y):
    return lasso_path(Z - Z.mean(axis=0), y - y.mean())[0][0]
""",
    "lasso": """
def lasso(Z, y, lam):
    model = Lasso(alpha=lam).fit(Z, y)
    return model.intercept_, model.coef_
""",
}

# Results as sets, lists, Series and columns.
OTHER_SHAPES = {
    "best_subset": """
from itertools import combinations
from sklearn.linear_model import LassoLars, LinearRegression
def best_subset(Z, y, m):
    def score(columns):
        return LinearRegression().fit(Z[:, columns], y).score(Z[:, columns], y)
    return set(max(combinations(range(Z.shape[1]), m), key=score))
""",
    "cv_summary": """
def cv_summary(errors):
    table = pd.DataFrame(errors)
    return [table.mean(), table.sem()]
""",
    "one_se_rule": """
def one_se_rule(means, ses):
    means = list(means)
    bar = min(means) + ses[means.index(min(means))]
    for j, mean in enumerate(means):
        if mean <= bar:
            return j
""",
    "ridge": """
def ridge(Z, y, lam):
    X = np.column_stack([np.ones(len(y)), Z])
    penalty = lam * np.diag([0] + [1] * Z.shape[1])
    b = np.linalg.solve(X.T @ X + penalty, X.T @ y.reshape(-1, 1))
    return b[0], b[1:]
""",
    "budget_penalty": "budget_penalty = 87.1",
    "ridge_proof": '''
ridge_proof = """
(y - X @ b).T @ (y - X @ b) + lambda * b.T @ b
= (r + X @ b_hat - X @ b).T @ (r + X @ b_hat - X @ b) + lambda * b.T @ b by def_r
= r.T @ r + 2 * r.T @ X @ (b_hat - b) + (X @ (b_hat - b)).T @ (X @ (b_hat - b)) + lambda * b.T @ b by algebra
= r.T @ r + 2 * lambda * b_hat.T @ (b_hat - b) + (X @ (b_hat - b)).T @ (X @ (b_hat - b)) + lambda * b.T @ b by ridge_equations
= r.T @ r + lambda * b_hat.T @ b_hat + lambda * (b_hat - b).T @ (b_hat - b) + (b_hat - b).T @ X.T @ X @ (b_hat - b) by algebra
= r.T @ r + lambda * b_hat.T @ b_hat + (b_hat - b).T @ (X.T @ X + lambda * I) @ (b_hat - b) by algebra
"""
''',
    "ridge_fitted": """
def ridge_fitted(U, d, y, lam):
    D = np.diag(d)
    H = U @ D @ np.linalg.inv(D @ D + lam * np.eye(len(d))) @ D @ U.T
    return pd.Series(H @ (y - y.mean()) + y.mean())
""",
    "ridge_df": """
def ridge_df(Z, lam):
    values = np.linalg.eigvalsh(np.atleast_2d(np.cov(Z.T)) * (len(Z) - 1))
    return float(sum(value / (value + lam) for value in values))
""",
    "soft_threshold": """
def soft_threshold(v, t):
    if np.isscalar(v):
        return v - t if v > t else v + t if v < -t else 0
    return [soft_threshold(entry, t) for entry in v]
""",
    "lambda_max": """
def lambda_max(Z, y):
    return pd.DataFrame(Z).apply(lambda column: column.cov(pd.Series(y), ddof=0)).abs().max()
""",
    # Corrected afterwards: given a repeated column, LassoLars sometimes misses the minimum.
    "lasso": """
def lasso(Z, y, lam):
    distinct, places = np.unique(Z, axis=1, return_index=True)
    model, slopes = LassoLars(alpha=lam).fit(distinct, y), np.zeros(Z.shape[1])
    slopes[places] = model.coef_
    return [float(model.intercept_), slopes.tolist()]
""",
}

STYLES = {"by_hand": BY_HAND, "libraries": LIBRARIES, "other_shapes": OTHER_SHAPES}
