"""Answers to `inference`, which a model wrote from the student's notebook alone."""

STYLES = {
    "by_hand": {
        "residual_correlations": """
def ols(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)

def residual_correlations(X, y, Z):
    r = y - X @ ols(X, y)
    return np.array([np.corrcoef(r, Z[:, j])[0, 1] for j in range(Z.shape[1])])
""",
        "leverage": """
def leverage(X):
    return np.diag(X @ np.linalg.inv(X.T @ X) @ X.T)
""",
        "loo_residuals": """
def loo_residuals(X, y):
    return (y - X @ ols(X, y)) / (1 - leverage(X))
""",
        "sigma2_hat": """
def sigma2_hat(X, y):
    n, k = X.shape
    return np.sum((y - X @ ols(X, y)) ** 2) / (n - k)
""",
        "standard_errors": """
def standard_errors(X, y):
    return np.sqrt(np.diag(sigma2_hat(X, y) * np.linalg.inv(X.T @ X)))
""",
        "t_statistics": """
def t_statistics(X, y, null):
    return (ols(X, y) - null) / standard_errors(X, y)
""",
        "confidence_intervals": """
from scipy import stats

def confidence_intervals(X, y, level):
    n, k = X.shape
    half = stats.t.ppf((1 + level) / 2, n - k) * standard_errors(X, y)
    return np.column_stack([ols(X, y) - half, ols(X, y) + half])
""",
        "miss_rate": """
miss_rate = 2 * (1 - stats.t.cdf(1.645, 16 - 10))
""",
        "is_unbiased": """
def is_unbiased(C, X):
    return np.all(np.abs(C @ X - np.eye(X.shape[1])) < 1e-8)
""",
        "estimator_cov": """
def estimator_cov(C, sigma):
    return sigma**2 * C @ C.T
""",
        "variance_gap": """
def variance_gap(C, X, sigma):
    return estimator_cov(C, sigma) - sigma**2 * np.linalg.inv(X.T @ X)
""",
        "gauss_markov_proof": '''
gauss_markov_proof = """
C @ C.T
= (G + inv(X.T @ X) @ X.T) @ (G + inv(X.T @ X) @ X.T).T    by def_G
= G @ G.T + G @ X @ inv(X.T @ X) + inv(X.T @ X) @ X.T @ G.T + inv(X.T @ X)    by algebra
= G @ G.T + (C @ X - I) @ inv(X.T @ X) + inv(X.T @ X) @ (C @ X - I).T + inv(X.T @ X)    by def_G
= inv(X.T @ X) + G @ G.T    by unbiased
"""
''',
    },
    "libraries": {
        "residual_correlations": """
import statsmodels.api as sm
from scipy import stats

def residual_correlations(X, y, Z):
    r = sm.OLS(y, X).fit().resid
    return [stats.pearsonr(r, z)[0] for z in Z.T]
""",
        "leverage": """
def leverage(X):
    return sm.OLS(np.arange(len(X)), X).fit().get_influence().hat_matrix_diag
""",
        "loo_residuals": """
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

def loo_residuals(X, y):
    return y - cross_val_predict(LinearRegression(fit_intercept=False), X, y, cv=LeaveOneOut())
""",
        "sigma2_hat": """
def sigma2_hat(X, y):
    return sm.OLS(y, X).fit().scale
""",
        "standard_errors": """
def standard_errors(X, y):
    return sm.OLS(y, X).fit().bse
""",
        "t_statistics": """
def t_statistics(X, y, null):
    return sm.OLS(y, X).fit().t_test((np.eye(X.shape[1]), null)).tvalue
""",
        "confidence_intervals": """
def confidence_intervals(X, y, level):
    return sm.OLS(y, X).fit().conf_int(alpha=1 - level)
""",
        "miss_rate": """
miss_rate = round(2 * stats.t.sf(1.645, df=6), 3)
""",
        "is_unbiased": """
def is_unbiased(C, X):
    return np.allclose(C @ X, np.eye(len(C)), atol=1e-8)
""",
        "estimator_cov": """
def estimator_cov(C, sigma):
    return np.linalg.multi_dot([C, sigma**2 * np.eye(C.shape[1]), C.T])
""",
        "variance_gap": """
from scipy.linalg import pinv

def variance_gap(C, X, sigma):
    return estimator_cov(C - pinv(X), sigma)
""",
        "gauss_markov_proof": '''
gauss_markov_proof = """
C @ C'
= C @ C' + 2 * inv(X' @ X) - C @ X @ inv(X' @ X) - inv(X' @ X) @ X' @ C' by unbiased
= inv(X' @ X) + (C - inv(X' @ X) @ X') @ (C - inv(X' @ X) @ X')' by algebra
= inv(X' @ X) + G @ G' by def_G
"""
''',
    },
    "tables_and_columns": {
        "residual_correlations": """
def residual_correlations(X, y, Z):
    return pd.DataFrame(Z).corrwith(pd.Series(y - X @ np.linalg.pinv(X) @ y))
""",
        "leverage": """
def leverage(X):
    return (np.linalg.qr(X)[0] ** 2).sum(axis=1, keepdims=True)
""",
        "loo_residuals": """
def loo_residuals(X, y):
    out = []
    for i in range(len(y)):
        b = np.linalg.lstsq(np.delete(X, i, 0), np.delete(y, i), rcond=None)[0]
        out.append(y[i] - X[i] @ b)
    return out
""",
        "sigma2_hat": """
def sigma2_hat(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[1] / (X.shape[0] - X.shape[1])
""",
        "standard_errors": """
def standard_errors(X, y):
    return pd.Series(sigma2_hat(X, y) * np.linalg.inv(X.T @ X).diagonal()) ** 0.5
""",
        "t_statistics": """
def t_statistics(X, y, null):
    return (np.linalg.pinv(X) @ y - null) / standard_errors(X, y)
""",
        "confidence_intervals": """
from scipy import stats

def confidence_intervals(X, y, level):
    df = X.shape[0] - X.shape[1]
    lower, upper = stats.t.interval(level, df, np.linalg.pinv(X) @ y, standard_errors(X, y))
    return pd.DataFrame({"lower": lower, "upper": upper})
""",
        "miss_rate": """
miss_rate = 0.151
""",
        "is_unbiased": """
def is_unbiased(C, X):
    return (pd.DataFrame(C @ X) - np.eye(len(C))).abs().max().max() <= 1e-8
""",
        "estimator_cov": """
def estimator_cov(C, sigma):
    return pd.DataFrame(sigma**2 * C @ C.T)
""",
        "variance_gap": """
def variance_gap(C, X, sigma):
    return (estimator_cov(C, sigma) - estimator_cov(np.linalg.pinv(X), sigma)).values.tolist()
""",
        "gauss_markov_proof": '''
gauss_markov_proof = """
C @ C.T
= (inv(X.T @ X) @ X.T + G) @ C.T by def_G
= inv(X.T @ X) + G @ C.T by unbiased
= inv(X.T @ X) + G @ G.T + G @ X @ (X.T @ X)^-1 by def_G
= inv(X.T @ X) + G @ G.T + C @ X @ inv(X.T @ X) - inv(X.T @ X) by def_G
= G @ G.T + inv(X.T @ X) by unbiased
"""
''',
    },
}
